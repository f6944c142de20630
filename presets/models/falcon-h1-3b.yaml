# 3.15B parameters, counted from the shapes plus extra_parameters.
format: 1
name: falcon-h1-3b
family: falcon_h1
source: config.json of tiiuae/Falcon-H1-3B-Instruct
hub: [tiiuae/Falcon-H1-3B-Instruct]
hidden_size: 2560
vocabulary: 65537
max_context: 131072
layer_count: 32
layers:  # all alike
  - attention: {query_heads: 10, kv_heads: 2, head_dim: 128}
    states: [{kind: mamba2, recurrent_elements: 1048576, conv_channels: 4608, conv_taps: 3, groups: 1, group_channels: 512}]
    mlp: {width: 6144}
    extra_parameters: {mixer: 32849920, other: 27232}

# 56.3B parameters, counted from the shapes plus extra_parameters.
format: 1
name: nemotron-h-56b
family: nemotron_h
source: config.json of nvidia/Nemotron-H-56B-Base-8K
hub: [nvidia/Nemotron-H-56B-Base-8K]
hidden_size: 8192
vocabulary: 131072
max_context: 8192
layer_count: 118
layers:  # counted from 0; the entry without 'at' is all the others
  - at: 7-106/11
    attention: {query_heads: 64, kv_heads: 8, head_dim: 128}
    extra_parameters: {other: -8192}
  - at: 0-6/2, 9-17/2, 20-28/2, 31-39/2, 42-50/2, 53-61/2, 64-72/2, 75-83/2, 86-94/2, 97-105/2, 108-116/2
    states: [{kind: mamba2, recurrent_elements: 4194304, recurrent_element_bytes: 4, conv_channels: 20480, conv_taps: 3, groups: 8, group_channels: 4096}]
    extra_parameters: {mixer: 438304768, other: 111360}
  - mlp: {width: 32768, gated: false}
    extra_parameters: {other: -8192}

# 14.7B parameters, counted from the shapes plus extra_parameters.
format: 1
name: phi-4
family: phi3
source: config.json of microsoft/phi-4
hub: [microsoft/phi-4]
hidden_size: 5120
vocabulary: 100352
max_context: 16384
layer_count: 40
layers:  # all alike
  - attention: {query_heads: 40, kv_heads: 10, head_dim: 128}
    mlp: {width: 17920}

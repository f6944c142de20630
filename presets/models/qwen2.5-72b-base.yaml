# 72.7B parameters, counted from the shapes plus extra_parameters.
format: 1
name: qwen2.5-72b-base
family: qwen2
source: config.json of Qwen/Qwen2.5-72B
hub: [Qwen/Qwen2.5-72B]
hidden_size: 8192
vocabulary: 152064
max_context: 131072
layer_count: 80
layers:  # all alike
  - attention: {query_heads: 64, kv_heads: 8, head_dim: 128}
    mlp: {width: 29568}
    extra_parameters: {other: 10240}

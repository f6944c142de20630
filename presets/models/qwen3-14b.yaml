# 14.8B parameters, counted from the shapes plus extra_parameters.
format: 1
name: qwen3-14b
family: qwen3
source: config.json of Qwen/Qwen3-14B
hub: [Qwen/Qwen3-14B]
hidden_size: 5120
vocabulary: 151936
max_context: 40960
layer_count: 40
layers:  # all alike
  - attention: {query_heads: 40, kv_heads: 8, head_dim: 128}
    mlp: {width: 17408}
    extra_parameters: {other: 256}

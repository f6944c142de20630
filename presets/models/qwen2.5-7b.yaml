# 7.62B parameters, counted from the shapes plus extra_parameters.
format: 1
name: qwen2.5-7b
family: qwen2
source: config.json of Qwen/Qwen2.5-7B-Instruct
hub: [Qwen/Qwen2.5-7B-Instruct]
hidden_size: 3584
vocabulary: 152064
max_context: 32768
layer_count: 28
layers:  # all alike
  - attention: {query_heads: 28, kv_heads: 4, head_dim: 128}
    mlp: {width: 18944}
    extra_parameters: {other: 4608}

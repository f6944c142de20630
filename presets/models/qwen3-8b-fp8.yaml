# 8.19B parameters, counted from the shapes plus extra_parameters.
format: 1
name: qwen3-8b-fp8
family: qwen3
source: config.json of Qwen/Qwen3-8B-FP8
hub: [Qwen/Qwen3-8B-FP8]
hidden_size: 4096
vocabulary: 151936
max_context: 40960
layer_count: 36
layers:  # all alike
  - attention: {query_heads: 32, kv_heads: 8, head_dim: 128}
    mlp: {width: 12288}
    extra_parameters: {other: 256}
weights: {format: fp8, bits: {mixer: 8.001953125, mlp: 8.001953125}}

# 8.77B parameters, counted from the shapes plus extra_parameters.
format: 1
name: qwen3-vl-8b
family: qwen3_vl
source: config.json of Qwen/Qwen3-VL-8B-Instruct
hub: [Qwen/Qwen3-VL-8B-Instruct]
hidden_size: 4096
vocabulary: 151936
max_context: 262144
layer_count: 36
layers:  # all alike
  - attention: {query_heads: 32, kv_heads: 8, head_dim: 128}
    mlp: {width: 12288}
    extra_parameters: {other: 256}
extra_parameters: {encoders: 576322416}

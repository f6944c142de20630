# 8.29B parameters, counted from the shapes plus extra_parameters.
format: 1
name: qwen2.5-vl-7b
family: qwen2_5_vl
source: config.json of Qwen/Qwen2.5-VL-7B-Instruct
hub: [Qwen/Qwen2.5-VL-7B-Instruct]
hidden_size: 3584
vocabulary: 152064
max_context: 128000
layer_count: 28
layers:  # all alike
  - attention: {query_heads: 28, kv_heads: 4, head_dim: 128}
    mlp: {width: 18944}
    extra_parameters: {other: 4608}
extra_parameters: {encoders: 676512640}

# 33.4B parameters, counted from the shapes plus extra_parameters.
format: 1
name: qwen3-vl-32b
family: qwen3_vl
source: config.json of Qwen/Qwen3-VL-32B-Instruct
hub: [Qwen/Qwen3-VL-32B-Instruct]
hidden_size: 5120
vocabulary: 151936
max_context: 262144
layer_count: 64
layers:  # all alike
  - attention: {query_heads: 64, kv_heads: 8, head_dim: 128}
    mlp: {width: 25600}
    extra_parameters: {other: 256}
extra_parameters: {encoders: 595196784}

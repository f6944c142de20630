# 36.2B parameters, counted from the shapes plus extra_parameters.
format: 1
name: seed-oss-36b
family: seed_oss
source: config.json of ByteDance-Seed/Seed-OSS-36B-Instruct
hub: [ByteDance-Seed/Seed-OSS-36B-Instruct]
hidden_size: 5120
vocabulary: 155136
max_context: 524288
layer_count: 64
layers:  # all alike
  - attention: {query_heads: 80, kv_heads: 8, head_dim: 128}
    mlp: {width: 27648}
    extra_parameters: {other: 12288}

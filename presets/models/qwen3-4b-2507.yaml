# 4.02B parameters, counted from the shapes plus extra_parameters.
format: 1
name: qwen3-4b-2507
family: qwen3
source: config.json of Qwen/Qwen3-4B-Instruct-2507
hub: [Qwen/Qwen3-4B-Instruct-2507]
hidden_size: 2560
vocabulary: 151936
max_context: 262144
tied_embeddings: true
layer_count: 36
layers:  # all alike
  - attention: {query_heads: 32, kv_heads: 8, head_dim: 128}
    mlp: {width: 9728}
    extra_parameters: {other: 256}

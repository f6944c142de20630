# 1.72B parameters, counted from the shapes plus extra_parameters.
format: 1
name: qwen3-1.7b
family: qwen3
source: config.json of Qwen/Qwen3-1.7B
hub: [Qwen/Qwen3-1.7B]
hidden_size: 2048
vocabulary: 151936
max_context: 40960
tied_embeddings: true
layer_count: 28
layers:  # all alike
  - attention: {query_heads: 16, kv_heads: 8, head_dim: 128}
    mlp: {width: 6144}
    extra_parameters: {other: 256}

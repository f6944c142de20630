# 596M parameters, counted from the shapes plus extra_parameters.
format: 1
name: qwen3-0.6b
family: qwen3
source: config.json of Qwen/Qwen3-0.6B
hub: [Qwen/Qwen3-0.6B]
hidden_size: 1024
vocabulary: 151936
max_context: 40960
tied_embeddings: true
layer_count: 28
layers:  # all alike
  - attention: {query_heads: 16, kv_heads: 8, head_dim: 128}
    mlp: {width: 3072}
    extra_parameters: {other: 256}

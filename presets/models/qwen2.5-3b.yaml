# 3.09B parameters, counted from the shapes plus extra_parameters.
format: 1
name: qwen2.5-3b
family: qwen2
source: config.json of Qwen/Qwen2.5-3B-Instruct
hub: [Qwen/Qwen2.5-3B-Instruct]
hidden_size: 2048
vocabulary: 151936
max_context: 32768
tied_embeddings: true
layer_count: 36
layers:  # all alike
  - attention: {query_heads: 16, kv_heads: 2, head_dim: 128}
    mlp: {width: 11008}
    extra_parameters: {other: 2560}

# 494M parameters, counted from the shapes plus extra_parameters.
format: 1
name: qwen2.5-0.5b
family: qwen2
source: config.json of Qwen/Qwen2.5-0.5B
hub: [Qwen/Qwen2.5-0.5B]
hidden_size: 896
vocabulary: 151936
max_context: 32768
tied_embeddings: true
layer_count: 24
layers:  # all alike
  - attention: {query_heads: 14, kv_heads: 2, head_dim: 64}
    mlp: {width: 4864}
    extra_parameters: {other: 1152}

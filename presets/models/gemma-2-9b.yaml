# 9.24B parameters, counted from the shapes plus extra_parameters.
format: 1
name: gemma-2-9b
family: gemma2
source: config.json of google/gemma-2-9b
hub: [google/gemma-2-9b]
hidden_size: 3584
vocabulary: 256000
max_context: 8192
tied_embeddings: true
layer_count: 42
layers:  # counted from 0; the entry without 'at' is all the others
  - at: 0-40/2
    attention: {query_heads: 16, kv_heads: 8, head_dim: 256, window: 4096}
    mlp: {width: 14336}
    extra_parameters: {other: 7168}
  - attention: {query_heads: 16, kv_heads: 8, head_dim: 256}
    mlp: {width: 14336}
    extra_parameters: {other: 7168}

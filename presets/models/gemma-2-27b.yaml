# 27.2B parameters, counted from the shapes plus extra_parameters.
format: 1
name: gemma-2-27b
family: gemma2
source: config.json of google/gemma-2-27b-it
hub: [google/gemma-2-27b-it]
hidden_size: 4608
vocabulary: 256000
max_context: 8192
tied_embeddings: true
layer_count: 46
layers:  # counted from 0; the entry without 'at' is all the others
  - at: 0-44/2
    attention: {query_heads: 32, kv_heads: 16, head_dim: 128, window: 4096}
    mlp: {width: 36864}
    extra_parameters: {other: 9216}
  - attention: {query_heads: 32, kv_heads: 16, head_dim: 128}
    mlp: {width: 36864}
    extra_parameters: {other: 9216}

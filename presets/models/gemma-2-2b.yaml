# 2.61B parameters, counted from the shapes plus extra_parameters.
format: 1
name: gemma-2-2b
family: gemma2
source: config.json of google/gemma-2-2b-it
hub: [google/gemma-2-2b-it, google/gemma-2-2b]
hidden_size: 2304
vocabulary: 256000
max_context: 8192
tied_embeddings: true
layer_count: 26
layers:  # counted from 0; the entry without 'at' is all the others
  - at: 0-24/2
    attention: {query_heads: 8, kv_heads: 4, head_dim: 256, window: 4096}
    mlp: {width: 9216}
    extra_parameters: {other: 4608}
  - attention: {query_heads: 8, kv_heads: 4, head_dim: 256}
    mlp: {width: 9216}
    extra_parameters: {other: 4608}

# 1000M parameters, counted from the shapes plus extra_parameters.
format: 1
name: gemma-3-1b
family: gemma3_text
source: config.json of google/gemma-3-1b-it
hub: [google/gemma-3-1b-it]
hidden_size: 1152
vocabulary: 262144
max_context: 32768
tied_embeddings: true
layer_count: 26
layers:  # counted from 0; the entry without 'at' is all the others
  - at: 5-23/6
    attention: {query_heads: 4, kv_heads: 1, head_dim: 256}
    mlp: {width: 6912}
    extra_parameters: {other: 2816}
  - attention: {query_heads: 4, kv_heads: 1, head_dim: 256, window: 512}
    mlp: {width: 6912}
    extra_parameters: {other: 2816}

# 27.4B parameters, counted from the shapes plus extra_parameters.
format: 1
name: gemma-3-27b
family: gemma3
source: config.json of google/gemma-3-27b-it
hub: [google/gemma-3-27b-it]
hidden_size: 5376
vocabulary: 262208
max_context: 131072
tied_embeddings: true
layer_count: 62
layers:  # counted from 0; the entry without 'at' is all the others
  - at: 5-59/6
    attention: {query_heads: 32, kv_heads: 16, head_dim: 128}
    mlp: {width: 21504}
    extra_parameters: {other: 11008}
  - attention: {query_heads: 32, kv_heads: 16, head_dim: 128, window: 1024}
    mlp: {width: 21504}
    extra_parameters: {other: 11008}
extra_parameters: {encoders: 423056880}

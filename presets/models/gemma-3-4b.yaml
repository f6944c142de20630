# 4.30B parameters, counted from the shapes plus extra_parameters.
format: 1
name: gemma-3-4b
family: gemma3
source: config.json of google/gemma-3-4b-it
hub: [google/gemma-3-4b-it]
hidden_size: 2560
vocabulary: 262208
max_context: 131072
tied_embeddings: true
layer_count: 34
layers:  # counted from 0; the entry without 'at' is all the others
  - at: 5-29/6
    attention: {query_heads: 8, kv_heads: 4, head_dim: 256}
    mlp: {width: 10240}
    extra_parameters: {other: 5632}
  - attention: {query_heads: 8, kv_heads: 4, head_dim: 256, window: 1024}
    mlp: {width: 10240}
    extra_parameters: {other: 5632}
extra_parameters: {encoders: 419812848}

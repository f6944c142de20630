# 12.2B parameters, counted from the shapes plus extra_parameters.
format: 1
name: gemma-3-12b
family: gemma3
source: config.json of google/gemma-3-12b-it-qat-q4_0-unquantized, a fine-tune of the first id
hub: [google/gemma-3-12b-it, google/gemma-3-12b-it-qat-q4_0-unquantized]
hidden_size: 3840
vocabulary: 262208
max_context: 131072
tied_embeddings: true
layer_count: 48
layers:  # counted from 0; the entry without 'at' is all the others
  - at: 5-47/6
    attention: {query_heads: 16, kv_heads: 8, head_dim: 256}
    mlp: {width: 15360}
    extra_parameters: {other: 8192}
  - attention: {query_heads: 16, kv_heads: 8, head_dim: 256, window: 1024}
    mlp: {width: 15360}
    extra_parameters: {other: 8192}
extra_parameters: {encoders: 421287408}

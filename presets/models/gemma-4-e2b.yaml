# 5.10B parameters, counted from the shapes plus extra_parameters.
format: 1
name: gemma-4-e2b
family: gemma4
source: config.json of google/gemma-4-E2B-it
hub: [google/gemma-4-E2B-it]
hidden_size: 1536
vocabulary: 262144
max_context: 131072
tied_embeddings: true
layer_count: 35
layers:  # counted from 0; the entry without 'at' is all the others
  - at: 4-14/5
    attention: {query_heads: 8, kv_heads: 1, head_dim: 512}
    mlp: {width: 6144}
    extra_parameters: {mixer: 786432, other: 5632}
  - at: 19-34/5
    attention: {query_heads: 8, kv_heads: 1, head_dim: 512, caches: 0}
    mlp: {width: 12288}
    extra_parameters: {mixer: 786432, other: 5632}
  - at: 0-3, 5-8, 10-13
    attention: {query_heads: 8, kv_heads: 1, head_dim: 256, window: 512}
    mlp: {width: 6144}
    extra_parameters: {mixer: 786432, other: 5120}
  - attention: {query_heads: 8, kv_heads: 1, head_dim: 256, window: 512, caches: 0}
    mlp: {width: 12288}
    extra_parameters: {mixer: 786432, other: 5120}
extra_parameters: {embedding: 2348810240, encoders: 475623424, other: 13762560}

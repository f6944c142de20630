format: 1
name: falcon-7b
family: falcon
source: config.json of tiiuae/falcon-7b
hub: [tiiuae/falcon-7b]
hidden_size: 4544
vocabulary: 65024
max_context: 2048
tied_embeddings: true
layer_count: 32
layers:
  - attention: {query_heads: 71, kv_heads: 1, head_dim: 64}
    mlp: {width: 18176, gated: false}
extra_parameters: {other: 4544}

# 124M parameters, counted from the shapes plus extra_parameters.
format: 1
name: gpt2
family: gpt2
source: config.json of openai-community/gpt2
hub: [openai-community/gpt2]
hidden_size: 768
vocabulary: 50257
max_context: 1024
tied_embeddings: true
layer_count: 12
layers:  # all alike
  - attention: {query_heads: 12, kv_heads: 12, head_dim: 64}
    mlp: {width: 3072, gated: false}
    extra_parameters: {other: 8448}
extra_parameters: {embedding: 786432, other: 768}

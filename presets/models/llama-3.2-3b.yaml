# 3.21B parameters, counted from the shapes plus extra_parameters.
format: 1
name: llama-3.2-3b
family: llama
source: config.json of meta-llama/Llama-3.2-3B-Instruct
hub: [meta-llama/Llama-3.2-3B-Instruct]
hidden_size: 3072
vocabulary: 128256
max_context: 131072
tied_embeddings: true
layer_count: 28
layers:  # all alike
  - attention: {query_heads: 24, kv_heads: 8, head_dim: 128}
    mlp: {width: 8192}

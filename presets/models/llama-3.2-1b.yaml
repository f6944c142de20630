# 1.24B parameters, counted from the shapes plus extra_parameters.
format: 1
name: llama-3.2-1b
family: llama
source: config.json of meta-llama/Llama-3.2-1B-Instruct
hub: [meta-llama/Llama-3.2-1B-Instruct, meta-llama/Llama-3.2-1B]
hidden_size: 2048
vocabulary: 128256
max_context: 131072
tied_embeddings: true
layer_count: 16
layers:  # all alike
  - attention: {query_heads: 32, kv_heads: 8, head_dim: 64}
    mlp: {width: 8192}

format: 1
name: llama-3-8b
family: llama
source: config.json of meta-llama/Meta-Llama-3-8B-Instruct
hub: [meta-llama/Meta-Llama-3-8B-Instruct, meta-llama/Meta-Llama-3-8B]
hidden_size: 4096
vocabulary: 128256
max_context: 8192
layer_count: 32
layers:
  - attention: {query_heads: 32, kv_heads: 8, head_dim: 128}
    mlp: {width: 14336}

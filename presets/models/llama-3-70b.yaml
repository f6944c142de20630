format: 1
name: llama-3-70b
family: llama
source: config.json of meta-llama/Meta-Llama-3-70B-Instruct
hub: [meta-llama/Meta-Llama-3-70B-Instruct]
hidden_size: 8192
vocabulary: 128256
max_context: 8192
layer_count: 80
layers:
  - attention: {query_heads: 64, kv_heads: 8, head_dim: 128}
    mlp: {width: 28672}

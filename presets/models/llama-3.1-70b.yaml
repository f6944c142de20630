# 70.6B parameters, counted from the shapes plus extra_parameters.
format: 1
name: llama-3.1-70b
family: llama
source: config.json of meta-llama/Llama-3.1-70B-Instruct
hub: [meta-llama/Llama-3.1-70B-Instruct, meta-llama/Llama-3.1-70B, meta-llama/Meta-Llama-3.1-70B]
hidden_size: 8192
vocabulary: 128256
max_context: 131072
layer_count: 80
layers:  # all alike
  - attention: {query_heads: 64, kv_heads: 8, head_dim: 128}
    mlp: {width: 28672}

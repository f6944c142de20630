# 8.03B parameters, counted from the shapes plus extra_parameters.
format: 1
name: llama-3.1-8b
family: llama
source: config.json of meta-llama/Llama-3.1-8B-Instruct
hub: [meta-llama/Llama-3.1-8B-Instruct, meta-llama/Llama-3.1-8B, meta-llama/Meta-Llama-3.1-8B-Instruct, meta-llama/Meta-Llama-3.1-8B]
hidden_size: 4096
vocabulary: 128256
max_context: 131072
layer_count: 32
layers:  # all alike
  - attention: {query_heads: 32, kv_heads: 8, head_dim: 128}
    mlp: {width: 14336}

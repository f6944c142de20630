# 406B parameters, counted from the shapes plus extra_parameters.
format: 1
name: llama-3.1-405b
family: llama
source: config.json of meta-llama/Meta-Llama-3.1-405B
hub: [meta-llama/Meta-Llama-3.1-405B]
hidden_size: 16384
vocabulary: 128256
max_context: 131072
layer_count: 126
layers:  # all alike
  - attention: {query_heads: 128, kv_heads: 8, head_dim: 128}
    mlp: {width: 53248}

# 8.17B parameters, counted from the shapes plus extra_parameters.
format: 1
name: granite-3.3-8b
family: granite
source: config.json of ibm-granite/granite-3.3-8b-instruct
hub: [ibm-granite/granite-3.3-8b-instruct]
hidden_size: 4096
vocabulary: 49159
max_context: 131072
tied_embeddings: true
layer_count: 40
layers:  # all alike
  - attention: {query_heads: 32, kv_heads: 8, head_dim: 128}
    mlp: {width: 12800}

# 12.2B parameters, counted from the shapes plus extra_parameters.
format: 1
name: mistral-nemo-12b
family: mistral
source: config.json of mistralai/Mistral-Nemo-Instruct-2407
hub: [mistralai/Mistral-Nemo-Instruct-2407]
hidden_size: 5120
vocabulary: 131072
max_context: 131072
layer_count: 40
layers:  # all alike
  - attention: {query_heads: 32, kv_heads: 8, head_dim: 128}
    mlp: {width: 14336}

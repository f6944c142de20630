# 7.25B parameters, counted from the shapes plus extra_parameters.
format: 1
name: mistral-7b-v0.3
family: mistral
source: config.json of mistralai/Mistral-7B-Instruct-v0.3
hub: [mistralai/Mistral-7B-Instruct-v0.3]
hidden_size: 4096
vocabulary: 32768
max_context: 32768
layer_count: 32
layers:  # all alike
  - attention: {query_heads: 32, kv_heads: 8, head_dim: 128}
    mlp: {width: 14336}

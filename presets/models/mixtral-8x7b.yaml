# 46.7B parameters, counted from the shapes plus extra_parameters.
format: 1
name: mixtral-8x7b
family: mixtral
source: config.json of mistralai/Mixtral-8x7B-v0.1
hub: [mistralai/Mixtral-8x7B-v0.1]
hidden_size: 4096
vocabulary: 32000
max_context: 32768
layer_count: 32
layers:  # all alike
  - attention: {query_heads: 32, kv_heads: 8, head_dim: 128}
    mlp: {experts: 8, active_experts: 2, expert_width: 14336}

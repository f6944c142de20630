# 141B parameters, counted from the shapes plus extra_parameters.
format: 1
name: mixtral-8x22b
family: mixtral
source: config.json of mistralai/Mixtral-8x22B-v0.1
hub: [mistralai/Mixtral-8x22B-v0.1]
hidden_size: 6144
vocabulary: 32000
max_context: 65536
layer_count: 56
layers:  # all alike
  - attention: {query_heads: 48, kv_heads: 8, head_dim: 128}
    mlp: {experts: 8, active_experts: 2, expert_width: 16384}

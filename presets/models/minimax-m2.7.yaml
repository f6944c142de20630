# 229B parameters, counted from the shapes plus extra_parameters.
format: 1
name: minimax-m2.7
family: minimax_m2
source: config.json of MiniMaxAI/MiniMax-M2.7
hub: [MiniMaxAI/MiniMax-M2.7]
hidden_size: 3072
vocabulary: 200064
max_context: 204800
layer_count: 62
layers:  # all alike
  - attention: {query_heads: 48, kv_heads: 8, head_dim: 128}
    mlp: {experts: 256, active_experts: 8, expert_width: 1536}
    extra_parameters: {other: 7168}
draft_layers:  # loaded for speculation
  - attention: {query_heads: 48, kv_heads: 8, head_dim: 128}
    mlp: {experts: 256, active_experts: 8, expert_width: 1536}
    extra_parameters: {mixer: 18874368, other: 7168}
  - attention: {query_heads: 48, kv_heads: 8, head_dim: 128}
    mlp: {experts: 256, active_experts: 8, expert_width: 1536}
    extra_parameters: {mixer: 18874368, other: 7168}
  - attention: {query_heads: 48, kv_heads: 8, head_dim: 128}
    mlp: {experts: 256, active_experts: 8, expert_width: 1536}
    extra_parameters: {mixer: 18874368, other: 7168}
weights: {format: fp8, bits: {mixer: 8.001953125, experts: 8.001953125}}

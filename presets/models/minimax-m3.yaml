# 427B parameters, counted from the shapes plus extra_parameters.
format: 1
name: minimax-m3
family: minimax_m3_vl
source: config.json of MiniMaxAI/MiniMax-M3
hub: [MiniMaxAI/MiniMax-M3]
hidden_size: 6144
vocabulary: 200064
max_context: 1048576
layer_count: 60
layers:  # counted from 0; the entry without 'at' is all the others
  - at: 0-2
    attention: {query_heads: 64, kv_heads: 4, head_dim: 128}
    mlp: {width: 12288}
    extra_parameters: {other: 256}
  - attention: {query_heads: 64, kv_heads: 4, head_dim: 128, selected_tokens: 2048}
    side_caches: [{kind: indexer, width: 128}]
    mlp: {width: 3072, experts: 128, active_experts: 4, expert_width: 3072}
    extra_parameters: {key_value: 3932160, other: 256}
draft_layers:  # loaded for speculation
  - attention: {query_heads: 64, kv_heads: 4, head_dim: 128, selected_tokens: 2048}
    side_caches: [{kind: indexer, width: 128}]
    mlp: {width: 3072, experts: 128, active_experts: 4, expert_width: 3072}
    extra_parameters: {mixer: 75497472, key_value: 3932160, other: 256}
extra_parameters: {encoders: 891329536}

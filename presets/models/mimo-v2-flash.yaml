# 309B parameters, counted from the shapes plus extra_parameters.
format: 1
name: mimo-v2-flash
family: mimo_v2_flash
source: config.json of XiaomiMiMo/MiMo-V2-Flash
hub: [XiaomiMiMo/MiMo-V2-Flash]
hidden_size: 4096
vocabulary: 152576
max_context: 262144
layer_count: 48
layers:  # counted from 0; the entry without 'at' is all the others
  - at: 0
    attention: {query_heads: 64, kv_heads: 4, head_dim: 192, value_dim: 128}
    mlp: {width: 16384}
  - at: 5-47/6
    attention: {query_heads: 64, kv_heads: 4, head_dim: 192, value_dim: 128}
    mlp: {experts: 256, active_experts: 8, expert_width: 2048}
  - attention: {query_heads: 64, kv_heads: 8, head_dim: 192, value_dim: 128, window: 128}
    mlp: {experts: 256, active_experts: 8, expert_width: 2048}
weights: {format: fp8, bits: {mixer: 10.875637335526315, mlp: 8.001953125, experts: 8.001953125}}

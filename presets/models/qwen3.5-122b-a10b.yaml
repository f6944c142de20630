# 123B parameters, counted from the shapes plus extra_parameters.
format: 1
name: qwen3.5-122b-a10b
family: qwen3_5_moe
source: config.json of Qwen/Qwen3.5-122B-A10B
hub: [Qwen/Qwen3.5-122B-A10B]
hidden_size: 3072
vocabulary: 248320
max_context: 262144
layer_count: 48
layers:  # counted from 0; the entry without 'at' is all the others
  - at: 3-47/4
    attention: {query_heads: 32, kv_heads: 2, head_dim: 256}
    mlp: {width: 1024, experts: 256, active_experts: 8, expert_width: 1024}
    extra_parameters: {mixer: 25165824, other: 3584}
  - states: [{kind: gated_delta, recurrent_elements: 1048576, recurrent_element_bytes: 4, conv_channels: 12288, conv_taps: 3}]
    mlp: {width: 1024, experts: 256, active_experts: 8, expert_width: 1024}
    extra_parameters: {mixer: 88080384, other: 445696}
draft_layers:  # loaded for speculation
  - attention: {query_heads: 32, kv_heads: 2, head_dim: 256}
    mlp: {width: 1024, experts: 256, active_experts: 8, expert_width: 1024}
    extra_parameters: {mixer: 44040192, other: 3584}
extra_parameters: {encoders: 451279728}

# 35.1B parameters, counted from the shapes plus extra_parameters.
format: 1
name: qwen3.6-35b-a3b
family: qwen3_5_moe
source: config.json of Qwen/Qwen3.6-35B-A3B
hub: [Qwen/Qwen3.6-35B-A3B]
hidden_size: 2048
vocabulary: 248320
max_context: 262144
layer_count: 40
layers:  # counted from 0; the entry without 'at' is all the others
  - at: 3-39/4
    attention: {query_heads: 16, kv_heads: 2, head_dim: 256}
    mlp: {width: 512, experts: 256, active_experts: 8, expert_width: 512}
    extra_parameters: {mixer: 8388608, other: 2560}
  - states: [{kind: gated_delta, recurrent_elements: 524288, recurrent_element_bytes: 4, conv_channels: 8192, conv_taps: 3}]
    mlp: {width: 512, experts: 256, active_experts: 8, expert_width: 512}
    extra_parameters: {mixer: 33554432, other: 166080}
draft_layers:  # loaded for speculation
  - attention: {query_heads: 16, kv_heads: 2, head_dim: 256}
    mlp: {width: 512, experts: 256, active_experts: 8, expert_width: 512}
    extra_parameters: {mixer: 16777216, other: 2560}
extra_parameters: {encoders: 446561136}

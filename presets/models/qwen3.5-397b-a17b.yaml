# 397B parameters, counted from the shapes plus extra_parameters.
format: 1
name: qwen3.5-397b-a17b
family: qwen3_5_moe
source: config.json of Qwen/Qwen3.5-397B-A17B
hub: [Qwen/Qwen3.5-397B-A17B]
hidden_size: 4096
vocabulary: 248320
max_context: 262144
layer_count: 60
layers:  # counted from 0; the entry without 'at' is all the others
  - at: 3-59/4
    attention: {query_heads: 32, kv_heads: 2, head_dim: 256}
    mlp: {width: 1024, experts: 512, active_experts: 10, expert_width: 1024}
    extra_parameters: {mixer: 33554432, other: 4608}
  - states: [{kind: gated_delta, recurrent_elements: 1048576, recurrent_element_bytes: 4, conv_channels: 12288, conv_taps: 3}]
    mlp: {width: 1024, experts: 512, active_experts: 10, expert_width: 1024}
    extra_parameters: {mixer: 117440512, other: 577792}
draft_layers:  # loaded for speculation
  - attention: {query_heads: 32, kv_heads: 2, head_dim: 256}
    mlp: {width: 1024, experts: 512, active_experts: 10, expert_width: 1024}
    extra_parameters: {mixer: 67108864, other: 4608}
extra_parameters: {encoders: 455998320}

# 31.6B parameters, counted from the shapes plus extra_parameters.
format: 1
name: nemotron-3-nano-30b-a3b
family: nemotron_h
source: config.json of nvidia/NVIDIA-Nemotron-3-Nano-30B-A3B-BF16
hub: [nvidia/NVIDIA-Nemotron-3-Nano-30B-A3B-BF16]
hidden_size: 2688
vocabulary: 131072
max_context: 262144
layer_count: 52
layers:  # counted from 0; the entry without 'at' is all the others
  - at: 5-33/7, 42
    attention: {query_heads: 32, kv_heads: 2, head_dim: 128}
    extra_parameters: {other: -2688}
  - at: 0-4/2, 7-11/2, 14-18/2, 21-25/2, 28-32/2, 35-41/2, 44-50/2
    states: [{kind: mamba2, recurrent_elements: 524288, recurrent_element_bytes: 4, conv_channels: 6144, conv_taps: 3, groups: 8, group_channels: 2048}]
    extra_parameters: {mixer: 38707200, other: 32320}
  - mlp: {width: 3712, experts: 128, active_experts: 6, expert_width: 1856, gated: false}
    extra_parameters: {other: -2688}

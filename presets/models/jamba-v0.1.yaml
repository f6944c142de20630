# 51.6B parameters, counted from the shapes plus extra_parameters.
format: 1
name: jamba-v0.1
family: jamba
source: config.json of ai21labs/Jamba-v0.1
hub: [ai21labs/Jamba-v0.1]
hidden_size: 4096
vocabulary: 65536
max_context: 262144
layer_count: 32
layers:  # counted from 0; the entry without 'at' is all the others
  - at: 4-28/8
    attention: {query_heads: 32, kv_heads: 8, head_dim: 128}
    mlp: {width: 14336}
  - at: 0, 2, 6-10/2, 14-18/2, 22-26/2, 30
    states: [{kind: mamba, recurrent_elements: 131072, conv_channels: 8192, conv_taps: 3}]
    mlp: {width: 14336}
    extra_parameters: {mixer: 105119744, other: 188416}
  - states: [{kind: mamba, recurrent_elements: 131072, conv_channels: 8192, conv_taps: 3}]
    mlp: {experts: 16, active_experts: 2, expert_width: 14336}
    extra_parameters: {mixer: 105119744, other: 188416}

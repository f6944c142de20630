# 49.1B parameters, counted from the shapes plus extra_parameters.
format: 1
name: kimi-linear-48b-a3b
family: kimi_linear
source: config.json of moonshotai/Kimi-Linear-48B-A3B-Instruct
hub: [moonshotai/Kimi-Linear-48B-A3B-Instruct]
hidden_size: 2304
vocabulary: 163840
max_context: 1048576
layer_count: 27
layers:  # counted from 0; the entry without 'at' is all the others
  - at: 0
    states: [{kind: kimi_delta, recurrent_elements: 524288, recurrent_element_bytes: 4, conv_channels: 12288, conv_taps: 3}]
    mlp: {width: 9216}
    extra_parameters: {mixer: 39387136, other: 127136}
  - at: 3-23/4, 26
    attention: {query_heads: 32, head_dim: 128, latent: {rank: 512, rope_dim: 64}}
    mlp: {width: 1024, experts: 256, active_experts: 8, expert_width: 1024}
    extra_parameters: {other: 512}
  - states: [{kind: kimi_delta, recurrent_elements: 524288, recurrent_element_bytes: 4, conv_channels: 12288, conv_taps: 3}]
    mlp: {width: 1024, experts: 256, active_experts: 8, expert_width: 1024}
    extra_parameters: {mixer: 39387136, other: 127136}

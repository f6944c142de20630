# 79.7B parameters, counted from the shapes plus extra_parameters.
format: 1
name: qwen3-next-80b-a3b
family: qwen3_next
source: config.json of Qwen/Qwen3-Next-80B-A3B-Instruct
hub: [Qwen/Qwen3-Next-80B-A3B-Instruct]
hidden_size: 2048
vocabulary: 151936
max_context: 262144
layer_count: 48
layers:  # counted from 0; the entry without 'at' is all the others
  - at: 3-47/4
    attention: {query_heads: 16, kv_heads: 2, head_dim: 256}
    mlp: {width: 512, experts: 512, active_experts: 10, expert_width: 512}
    extra_parameters: {mixer: 8388608, other: 2560}
  - states: [{kind: gated_delta, recurrent_elements: 524288, conv_channels: 8192, conv_taps: 3}]
    mlp: {width: 512, experts: 512, active_experts: 10, expert_width: 512}
    extra_parameters: {mixer: 33554432, other: 166080}

# 6.94B parameters, counted from the shapes plus extra_parameters.
format: 1
name: granite-4.0-h-tiny
family: granitemoehybrid
source: config.json of ibm-granite/granite-4.0-h-tiny
hub: [ibm-granite/granite-4.0-h-tiny]
hidden_size: 1536
vocabulary: 100352
max_context: 131072
tied_embeddings: true
layer_count: 40
layers:  # counted from 0; the entry without 'at' is all the others
  - at: 5-35/10
    attention: {query_heads: 12, kv_heads: 4, head_dim: 128}
    mlp: {width: 1024, experts: 64, active_experts: 6, expert_width: 512}
  - states: [{kind: mamba2, recurrent_elements: 393216, conv_channels: 3328, conv_taps: 3, groups: 1, group_channels: 256}]
    mlp: {width: 1024, experts: 64, active_experts: 6, expert_width: 512}
    extra_parameters: {mixer: 14622720, other: 19856}

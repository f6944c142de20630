# 353B parameters, counted from the shapes plus extra_parameters.
format: 1
name: glm-4.5
family: glm4_moe
source: config.json of zai-org/GLM-4.5
hub: [zai-org/GLM-4.5]
hidden_size: 5120
vocabulary: 151552
max_context: 131072
layer_count: 92
layers:  # counted from 0; the entry without 'at' is all the others
  - at: 0-2
    attention: {query_heads: 96, kv_heads: 8, head_dim: 128}
    mlp: {width: 12288}
    extra_parameters: {other: 14592}
  - attention: {query_heads: 96, kv_heads: 8, head_dim: 128}
    mlp: {width: 1536, experts: 160, active_experts: 8, expert_width: 1536}
    extra_parameters: {other: 14592}
draft_layers:  # loaded for speculation
  - attention: {query_heads: 96, kv_heads: 8, head_dim: 128}
    mlp: {width: 1536, experts: 160, active_experts: 8, expert_width: 1536}
    extra_parameters: {mixer: 52428800, other: 14592}

# 743B parameters, counted from the shapes plus extra_parameters.
format: 1
name: glm-5.2
family: glm_moe_dsa
source: config.json of zai-org/GLM-5.2
hub: [zai-org/GLM-5.2]
hidden_size: 6144
vocabulary: 154880
max_context: 1048576
layer_count: 78
layers:  # counted from 0; the entry without 'at' is all the others
  - at: 0-2
    attention: {query_heads: 64, head_dim: 192, value_dim: 256, latent: {rank: 512, rope_dim: 64, query_rank: 2048}, selected_tokens: 2048}
    side_caches: [{kind: indexer, width: 128, entry_bytes: 132}]
    mlp: {width: 12288}
    extra_parameters: {key_value: 9371648, other: 2560}
  - at: 6-74/4
    attention: {query_heads: 64, head_dim: 192, value_dim: 256, latent: {rank: 512, rope_dim: 64, query_rank: 2048}, selected_tokens: 2048}
    side_caches: [{kind: indexer, width: 128, entry_bytes: 132}]
    mlp: {width: 2048, experts: 256, active_experts: 8, expert_width: 2048}
    extra_parameters: {key_value: 9371648, other: 2560}
  - attention: {query_heads: 64, head_dim: 192, value_dim: 256, latent: {rank: 512, rope_dim: 64, query_rank: 2048}, selected_tokens: 2048}
    mlp: {width: 2048, experts: 256, active_experts: 8, expert_width: 2048}
    extra_parameters: {other: 2560}
draft_layers:  # loaded for speculation
  - attention: {query_heads: 64, head_dim: 192, value_dim: 256, latent: {rank: 512, rope_dim: 64, query_rank: 2048}, selected_tokens: 2048}
    side_caches: [{kind: indexer, width: 128, entry_bytes: 132}]
    mlp: {width: 2048, experts: 256, active_experts: 8, expert_width: 2048}
    extra_parameters: {mixer: 75497472, key_value: 9371648, other: 2560}

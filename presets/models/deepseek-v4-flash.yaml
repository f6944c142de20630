# 284B parameters, counted from the shapes plus extra_parameters.
format: 1
name: deepseek-v4-flash
family: deepseek_v4
source: config.json of deepseek-ai/DeepSeek-V4-Flash
hub: [deepseek-ai/DeepSeek-V4-Flash]
hidden_size: 4096
vocabulary: 129280
max_context: 1048576
layer_count: 43
layers:  # counted from 0; the entry without 'at' is all the others
  - at: 0-1
    attention: {query_heads: 64, head_dim: 448, value_dim: 512, latent: {rank: 448, rope_dim: 64, query_rank: 1024}, window: 128}
    mlp: {width: 2048, experts: 256, active_experts: 6, expert_width: 2048}
    extra_parameters: {mixer: -94633984, other: 787904}
  - at: 3-41/2
    attention: {query_heads: 64, head_dim: 448, value_dim: 512, latent: {rank: 448, rope_dim: 64, query_rank: 1024}, window: 128}
    side_caches: [{kind: compressed, width: 512, tokens_per_entry: 128}]
    states: [{kind: compressor, recurrent_elements: 131072, recurrent_element_bytes: 4}]
    mlp: {width: 2048, experts: 256, active_experts: 6, expert_width: 2048}
    extra_parameters: {mixer: -94633984, key_value: 4194304, other: 787904}
  - attention: {query_heads: 64, head_dim: 448, value_dim: 512, latent: {rank: 448, rope_dim: 64, query_rank: 1024}, window: 128}
    side_caches: [{kind: compressed, width: 512, tokens_per_entry: 4}, {kind: indexer, width: 128, tokens_per_entry: 4, entry_bytes: 132}]
    states: [{kind: compressor, recurrent_elements: 20480, recurrent_element_bytes: 4}]
    mlp: {width: 2048, experts: 256, active_experts: 6, expert_width: 2048}
    extra_parameters: {mixer: -94633984, key_value: 19136512, other: 787904}
draft_layers:  # loaded for speculation
  - attention: {query_heads: 64, head_dim: 448, value_dim: 512, latent: {rank: 448, rope_dim: 64, query_rank: 1024}, window: 128}
    mlp: {width: 2048, experts: 256, active_experts: 6, expert_width: 2048}
    extra_parameters: {mixer: -61079552, other: 787904}
weights: {format: mxfp4, bits: {mixer: 8.00048828125, mlp: 8.00048828125, experts: 4.25}}

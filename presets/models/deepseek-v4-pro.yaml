# 1.57T parameters, counted from the shapes plus extra_parameters.
format: 1
name: deepseek-v4-pro
family: deepseek_v4
source: config.json of deepseek-ai/DeepSeek-V4-Pro
hub: [deepseek-ai/DeepSeek-V4-Pro]
hidden_size: 7168
vocabulary: 129280
max_context: 1048576
layer_count: 61
layers:  # counted from 0; the entry without 'at' is all the others
  - at: 2-60/2
    attention: {query_heads: 128, head_dim: 448, value_dim: 512, latent: {rank: 448, rope_dim: 64, query_rank: 1536}, window: 128}
    side_caches: [{kind: compressed, width: 512, tokens_per_entry: 4}, {kind: indexer, width: 128, tokens_per_entry: 4, entry_bytes: 132}]
    states: [{kind: compressor, recurrent_elements: 20480, recurrent_element_bytes: 4}]
    mlp: {width: 3072, experts: 384, active_experts: 6, expert_width: 3072}
    extra_parameters: {mixer: -340262912, key_value: 31391744, other: 1378240}
  - attention: {query_heads: 128, head_dim: 448, value_dim: 512, latent: {rank: 448, rope_dim: 64, query_rank: 1536}, window: 128}
    side_caches: [{kind: compressed, width: 512, tokens_per_entry: 128}]
    states: [{kind: compressor, recurrent_elements: 131072, recurrent_element_bytes: 4}]
    mlp: {width: 3072, experts: 384, active_experts: 6, expert_width: 3072}
    extra_parameters: {mixer: -340262912, key_value: 7340032, other: 1378240}
draft_layers:  # loaded for speculation
  - attention: {query_heads: 128, head_dim: 448, value_dim: 512, latent: {rank: 448, rope_dim: 64, query_rank: 1536}, window: 128}
    mlp: {width: 3072, experts: 384, active_experts: 6, expert_width: 3072}
    extra_parameters: {mixer: -237502464, other: 1378240}
weights: {format: mxfp4, bits: {mixer: 8.00048828125, mlp: 8.00048828125, experts: 4.25}}

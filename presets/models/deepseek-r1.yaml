# 671B parameters, counted from the shapes plus extra_parameters.
format: 1
name: deepseek-r1
family: deepseek_v3
source: config.json of deepseek-ai/DeepSeek-R1
hub: [deepseek-ai/DeepSeek-R1]
hidden_size: 7168
vocabulary: 129280
max_context: 163840
layer_count: 61
layers:  # counted from 0; the entry without 'at' is all the others
  - at: 0-2
    attention: {query_heads: 128, head_dim: 128, latent: {rank: 512, rope_dim: 64, query_rank: 1536}}
    mlp: {width: 18432}
    extra_parameters: {other: 2048}
  - attention: {query_heads: 128, head_dim: 128, latent: {rank: 512, rope_dim: 64, query_rank: 1536}}
    mlp: {width: 2048, experts: 256, active_experts: 8, expert_width: 2048}
    extra_parameters: {other: 2048}
draft_layers:  # loaded for speculation
  - attention: {query_heads: 128, head_dim: 128, latent: {rank: 512, rope_dim: 64, query_rank: 1536}}
    mlp: {width: 2048, experts: 256, active_experts: 8, expert_width: 2048}
    extra_parameters: {mixer: 102760448, other: 2048}
weights: {format: fp8, bits: {mixer: 8.001953125, mlp: 8.001953125, experts: 8.001953125}}

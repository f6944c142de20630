# 1.03T parameters, counted from the shapes plus extra_parameters.
format: 1
name: kimi-k2
family: kimi_k2
source: config.json of moonshotai/Kimi-K2-Instruct
hub: [moonshotai/Kimi-K2-Instruct]
hidden_size: 7168
vocabulary: 163840
max_context: 131072
layer_count: 61
layers:  # counted from 0; the entry without 'at' is all the others
  - at: 0
    attention: {query_heads: 64, head_dim: 128, latent: {rank: 512, rope_dim: 64, query_rank: 1536}}
    mlp: {width: 18432}
    extra_parameters: {other: 2048}
  - attention: {query_heads: 64, head_dim: 128, latent: {rank: 512, rope_dim: 64, query_rank: 1536}}
    mlp: {width: 2048, experts: 384, active_experts: 8, expert_width: 2048}
    extra_parameters: {other: 2048}
weights: {format: fp8, bits: {mixer: 8.001953125, mlp: 8.001953125, experts: 8.001953125}}

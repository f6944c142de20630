# 1.03T parameters, counted from the shapes plus extra_parameters.
format: 1
name: kimi-k2.5
family: kimi_k25
source: config.json of moonshotai/Kimi-K2.5
hub: [moonshotai/Kimi-K2.5]
hidden_size: 7168
vocabulary: 163840
max_context: 262144
layer_count: 61
layers:  # counted from 0; the entry without 'at' is all the others
  - at: 0
    attention: {query_heads: 64, head_dim: 128, latent: {rank: 512, rope_dim: 64, query_rank: 1536}}
    mlp: {width: 18432}
    extra_parameters: {other: 2048}
  - attention: {query_heads: 64, head_dim: 128, latent: {rank: 512, rope_dim: 64, query_rank: 1536}}
    mlp: {width: 2048, experts: 384, active_experts: 8, expert_width: 2048}
    extra_parameters: {other: 2048}
extra_parameters: {encoders: 470052864}
weights: {format: int4, bits: {experts: 4.5}}

format: 1
name: deepseek-v2
family: deepseek_v2
source: config.json of deepseek-ai/DeepSeek-V2
hub: [deepseek-ai/DeepSeek-V2]
hidden_size: 5120
vocabulary: 102400
max_context: 163840
layer_count: 60
layers:
  - at: 0
    attention: {query_heads: 128, head_dim: 128, latent: {rank: 512, rope_dim: 64, query_rank: 1536}}
    mlp: {width: 12288}
    extra_parameters: {other: 2048}
  - attention: {query_heads: 128, head_dim: 128, latent: {rank: 512, rope_dim: 64, query_rank: 1536}}
    mlp: {width: 3072, experts: 160, active_experts: 6, expert_width: 1536}
    extra_parameters: {other: 2048}

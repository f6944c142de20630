# 15.7B parameters, counted from the shapes plus extra_parameters.
format: 1
name: deepseek-v2-lite
family: deepseek_v2
source: config.json of deepseek-ai/DeepSeek-V2-Lite
hub: [deepseek-ai/DeepSeek-V2-Lite]
hidden_size: 2048
vocabulary: 102400
max_context: 163840
layer_count: 27
layers:  # counted from 0; the entry without 'at' is all the others
  - at: 0
    attention: {query_heads: 16, head_dim: 128, latent: {rank: 512, rope_dim: 64}}
    mlp: {width: 10944}
    extra_parameters: {other: 512}
  - attention: {query_heads: 16, head_dim: 128, latent: {rank: 512, rope_dim: 64}}
    mlp: {width: 2816, experts: 64, active_experts: 6, expert_width: 1408}
    extra_parameters: {other: 512}

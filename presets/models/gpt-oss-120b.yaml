# 117B parameters, counted from the shapes plus extra_parameters.
format: 1
name: gpt-oss-120b
family: gpt_oss
source: config.json of openai/gpt-oss-120b
hub: [openai/gpt-oss-120b]
hidden_size: 2880
vocabulary: 201088
max_context: 131072
layer_count: 36
layers:  # counted from 0; the entry without 'at' is all the others
  - at: 0-34/2
    attention: {query_heads: 64, kv_heads: 8, head_dim: 64, window: 128}
    mlp: {experts: 128, active_experts: 4, expert_width: 2880}
    extra_parameters: {other: 1114112}
  - attention: {query_heads: 64, kv_heads: 8, head_dim: 64}
    mlp: {experts: 128, active_experts: 4, expert_width: 2880}
    extra_parameters: {other: 1114112}
weights: {format: mxfp4, bits: {experts: 4.25}}

# 235B parameters, counted from the shapes plus extra_parameters.
format: 1
name: qwen3-235b-a22b-fp8
family: qwen3_moe
source: config.json of Qwen/Qwen3-235B-A22B-FP8
hub: [Qwen/Qwen3-235B-A22B-FP8]
hidden_size: 4096
vocabulary: 151936
max_context: 40960
layer_count: 94
layers:  # all alike
  - attention: {query_heads: 64, kv_heads: 4, head_dim: 128}
    mlp: {experts: 128, active_experts: 8, expert_width: 1536}
    extra_parameters: {other: 256}
weights: {format: fp8, bits: {mixer: 8.001953125, experts: 8.001953125}}

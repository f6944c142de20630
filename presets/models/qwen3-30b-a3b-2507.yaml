# 30.5B parameters, counted from the shapes plus extra_parameters.
format: 1
name: qwen3-30b-a3b-2507
family: qwen3_moe
source: config.json of Qwen/Qwen3-30B-A3B-Instruct-2507
hub: [Qwen/Qwen3-30B-A3B-Instruct-2507]
hidden_size: 2048
vocabulary: 151936
max_context: 262144
layer_count: 48
layers:  # all alike
  - attention: {query_heads: 32, kv_heads: 4, head_dim: 128}
    mlp: {experts: 128, active_experts: 8, expert_width: 768}
    extra_parameters: {other: 256}

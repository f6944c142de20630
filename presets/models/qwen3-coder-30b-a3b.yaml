# 30.5B parameters, counted from the shapes plus extra_parameters.
format: 1
name: qwen3-coder-30b-a3b
family: qwen3_moe
source: config.json of Qwen/Qwen3-Coder-30B-A3B-Instruct
hub: [Qwen/Qwen3-Coder-30B-A3B-Instruct]
hidden_size: 2048
vocabulary: 151936
max_context: 262144
layer_count: 48
layers:  # all alike
  - attention: {query_heads: 32, kv_heads: 4, head_dim: 128}
    mlp: {experts: 128, active_experts: 8, expert_width: 768}
    extra_parameters: {other: 256}

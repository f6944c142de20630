# 480B parameters, counted from the shapes plus extra_parameters.
format: 1
name: qwen3-coder-480b-a35b
family: qwen3_moe
source: config.json of Qwen/Qwen3-Coder-480B-A35B-Instruct
hub: [Qwen/Qwen3-Coder-480B-A35B-Instruct]
hidden_size: 6144
vocabulary: 151936
max_context: 262144
layer_count: 62
layers:  # all alike
  - attention: {query_heads: 96, kv_heads: 8, head_dim: 128}
    mlp: {experts: 160, active_experts: 8, expert_width: 2560}
    extra_parameters: {other: 256}

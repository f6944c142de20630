# 109B parameters, counted from the shapes plus extra_parameters.
format: 1
name: llama-4-scout-fp8
family: llama4
source: config.json of RedHatAI/Llama-4-Scout-17B-16E-Instruct-FP8-dynamic
hub: [RedHatAI/Llama-4-Scout-17B-16E-Instruct-FP8-dynamic]
hidden_size: 5120
vocabulary: 202048
max_context: 10485760
layer_count: 48
layers:  # counted from 0; the entry without 'at' is all the others
  - at: 3-47/4
    attention: {query_heads: 40, kv_heads: 8, head_dim: 128}
    mlp: {width: 8192, experts: 16, active_experts: 1, expert_width: 8192}
  - attention: {query_heads: 40, kv_heads: 8, head_dim: 128, chunk: 8192}
    mlp: {width: 8192, experts: 16, active_experts: 1, expert_width: 8192}
extra_parameters: {encoders: 871923968}
weights: {format: fp8, bits: {mlp: 8, experts: 8}}

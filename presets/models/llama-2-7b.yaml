# 6.74B parameters, counted from the shapes plus extra_parameters.
format: 1
name: llama-2-7b
family: llama
source: config.json of meta-llama/Llama-2-7b-chat-hf
hub: [meta-llama/Llama-2-7b-chat-hf, meta-llama/Llama-2-7b-hf]
hidden_size: 4096
vocabulary: 32000
max_context: 4096
layer_count: 32
layers:  # all alike
  - attention: {query_heads: 32, kv_heads: 32, head_dim: 128}
    mlp: {width: 11008}
weights: {format: fp16}

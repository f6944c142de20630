# 13.0B parameters, counted from the shapes plus extra_parameters.
format: 1
name: llama-2-13b
family: llama
source: config.json of meta-llama/Llama-2-13b-chat-hf
hub: [meta-llama/Llama-2-13b-chat-hf]
hidden_size: 5120
vocabulary: 32000
max_context: 4096
layer_count: 40
layers:  # all alike
  - attention: {query_heads: 40, kv_heads: 40, head_dim: 128}
    mlp: {width: 13824}
weights: {format: fp16}

format: 1
name: deepseek-67b
family: llama
source: published quotations of the config of deepseek-ai/deepseek-llm-67b-chat
hub: [deepseek-ai/deepseek-llm-67b-chat]
hidden_size: 8192
vocabulary: 102400
max_context: 4096
layer_count: 95
layers:
  - attention: {query_heads: 64, kv_heads: 8, head_dim: 128}
    mlp: {width: 22016}

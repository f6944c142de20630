format: 1
name: mistral-7b-v0.1
family: mistral
source: config.json of mistralai/Mistral-7B-v0.1
hub: [mistralai/Mistral-7B-v0.1]
hidden_size: 4096
vocabulary: 32000
max_context: 32768
layer_count: 32
layers:
  - attention: {query_heads: 32, kv_heads: 8, head_dim: 128, window: 4096}
    mlp: {width: 14336}

# 25.8B parameters, counted from the shapes plus extra_parameters.
format: 1
name: gemma-4-26b-a4b
family: gemma4
source: config.json of google/gemma-4-26B-A4B
hub: [google/gemma-4-26B-A4B, google/gemma-4-26B-A4B-it]
hidden_size: 2816
vocabulary: 262144
max_context: 262144
bidirectional_images: true
tied_embeddings: true
layer_count: 30
layers:  # counted from 0; the entry without 'at' is all the others
  - at: 5-29/6
    attention: {query_heads: 16, kv_heads: 2, head_dim: 512}
    mlp: {width: 2112, experts: 128, active_experts: 8, expert_width: 704}
    extra_parameters: {key_value: -2883584, other: 18048}
  - attention: {query_heads: 16, kv_heads: 8, head_dim: 256, window: 1024}
    mlp: {width: 2112, experts: 128, active_experts: 8, expert_width: 704}
    extra_parameters: {other: 17536}
extra_parameters: {encoders: 573059952}

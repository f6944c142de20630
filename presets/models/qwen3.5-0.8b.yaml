# 853M parameters, counted from the shapes plus extra_parameters.
format: 1
name: qwen3.5-0.8b
family: qwen3_5
source: config.json of Qwen/Qwen3.5-0.8B
hub: [Qwen/Qwen3.5-0.8B]
hidden_size: 1024
vocabulary: 248320
max_context: 262144
tied_embeddings: true
layer_count: 24
layers:  # counted from 0; the entry without 'at' is all the others
  - at: 3-23/4
    attention: {query_heads: 8, kv_heads: 2, head_dim: 256}
    mlp: {width: 3584}
    extra_parameters: {mixer: 2097152, other: 512}
  - states: [{kind: gated_delta, recurrent_elements: 262144, recurrent_element_bytes: 4, conv_channels: 6144, conv_taps: 3}]
    mlp: {width: 3584}
    extra_parameters: {mixer: 10485760, other: 57504}
draft_layers:  # loaded for speculation
  - attention: {query_heads: 8, kv_heads: 2, head_dim: 256}
    mlp: {width: 3584}
    extra_parameters: {mixer: 4194304, other: 512}
extra_parameters: {encoders: 100586496}

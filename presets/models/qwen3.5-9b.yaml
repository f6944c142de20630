# 9.41B parameters, counted from the shapes plus extra_parameters.
format: 1
name: qwen3.5-9b
family: qwen3_5
source: config.json of Qwen/Qwen3.5-9B
hub: [Qwen/Qwen3.5-9B]
hidden_size: 4096
vocabulary: 248320
max_context: 262144
layer_count: 32
layers:  # counted from 0; the entry without 'at' is all the others
  - at: 3-31/4
    attention: {query_heads: 16, kv_heads: 4, head_dim: 256}
    mlp: {width: 12288}
    extra_parameters: {mixer: 16777216, other: 512}
  - states: [{kind: gated_delta, recurrent_elements: 524288, recurrent_element_bytes: 4, conv_channels: 8192, conv_taps: 3}]
    mlp: {width: 12288}
    extra_parameters: {mixer: 67108864, other: 295104}
draft_layers:  # loaded for speculation
  - attention: {query_heads: 16, kv_heads: 4, head_dim: 256}
    mlp: {width: 12288}
    extra_parameters: {mixer: 50331648, other: 512}
extra_parameters: {encoders: 455998320}

# 27.4B parameters, counted from the shapes plus extra_parameters.
format: 1
name: qwen3.5-27b
family: qwen3_5
source: config.json of Qwen/Qwen3.5-27B
hub: [Qwen/Qwen3.5-27B]
hidden_size: 5120
vocabulary: 248320
max_context: 262144
layer_count: 64
layers:  # counted from 0; the entry without 'at' is all the others
  - at: 3-63/4
    attention: {query_heads: 24, kv_heads: 4, head_dim: 256}
    mlp: {width: 17408}
    extra_parameters: {mixer: 31457280, other: 512}
  - states: [{kind: gated_delta, recurrent_elements: 786432, recurrent_element_bytes: 4, conv_channels: 10240, conv_taps: 3}]
    mlp: {width: 17408}
    extra_parameters: {mixer: 115343360, other: 532704}
draft_layers:  # loaded for speculation
  - attention: {query_heads: 24, kv_heads: 4, head_dim: 256}
    mlp: {width: 17408}
    extra_parameters: {mixer: 83886080, other: 512}
extra_parameters: {encoders: 460716912}

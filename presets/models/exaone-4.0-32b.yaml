# 32.0B parameters, counted from the shapes plus extra_parameters.
format: 1
name: exaone-4.0-32b
family: exaone4
source: config.json of LGAI-EXAONE/EXAONE-4.0-32B
hub: [LGAI-EXAONE/EXAONE-4.0-32B]
hidden_size: 5120
vocabulary: 102400
max_context: 131072
layer_count: 64
layers:  # counted from 0; the entry without 'at' is all the others
  - at: 3-63/4
    attention: {query_heads: 40, kv_heads: 8, head_dim: 128}
    mlp: {width: 27392}
    extra_parameters: {other: 256}
  - attention: {query_heads: 40, kv_heads: 8, head_dim: 128, window: 4096}
    mlp: {width: 27392}
    extra_parameters: {other: 256}

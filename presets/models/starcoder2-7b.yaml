# 7.17B parameters, counted from the shapes plus extra_parameters.
format: 1
name: starcoder2-7b
family: starcoder2
source: config.json of bigcode/starcoder2-7b
hub: [bigcode/starcoder2-7b]
hidden_size: 4608
vocabulary: 49152
max_context: 16384
tied_embeddings: true
layer_count: 32
layers:  # all alike
  - attention: {query_heads: 36, kv_heads: 4, head_dim: 128, window: 4096}
    mlp: {width: 18432, gated: false}
    extra_parameters: {other: 42496}
extra_parameters: {other: 4608}

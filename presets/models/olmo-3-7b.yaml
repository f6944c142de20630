# 7.30B parameters, counted from the shapes plus extra_parameters.
format: 1
name: olmo-3-7b
family: olmo3
source: config.json of allenai/Olmo-3-1025-7B
hub: [allenai/Olmo-3-1025-7B]
hidden_size: 4096
vocabulary: 100278
max_context: 65536
layer_count: 32
layers:  # counted from 0; the entry without 'at' is all the others
  - at: 3-31/4
    attention: {query_heads: 32, kv_heads: 32, head_dim: 128}
    mlp: {width: 11008}
    extra_parameters: {other: 8192}
  - attention: {query_heads: 32, kv_heads: 32, head_dim: 128, window: 4096}
    mlp: {width: 11008}
    extra_parameters: {other: 8192}

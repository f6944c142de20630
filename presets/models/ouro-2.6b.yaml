# 2.67B parameters, counted from the shapes plus extra_parameters.
format: 1
name: ouro-2.6b
family: ouro
source: config.json of ByteDance/Ouro-2.6B-Thinking
hub: [ByteDance/Ouro-2.6B-Thinking]
hidden_size: 2048
vocabulary: 49152
max_context: 65536
layer_count: 48
layers:  # all alike
  - attention: {query_heads: 16, kv_heads: 16, head_dim: 128, caches: 4}
    mlp: {width: 5632}
    extra_parameters: {other: 4096}

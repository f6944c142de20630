# 2.57B parameters, counted from the shapes plus extra_parameters.
format: 1
name: lfm2-2.6b
family: lfm2
source: config.json of LiquidAI/LFM2-2.6B
hub: [LiquidAI/LFM2-2.6B]
hidden_size: 2048
vocabulary: 65536
max_context: 128000
tied_embeddings: true
layer_count: 30
layers:  # counted from 0; the entry without 'at' is all the others
  - at: 2, 5-21/4, 24, 27
    attention: {query_heads: 32, kv_heads: 8, head_dim: 64}
    mlp: {width: 10752}
    extra_parameters: {other: 128}
  - states: [{kind: convolution, conv_channels: 2048, conv_taps: 2}]
    mlp: {width: 10752}
    extra_parameters: {mixer: 16777216, other: 6144}

# 31.3B parameters, counted from the shapes plus extra_parameters.
format: 1
name: gemma-4-31b-nvfp4
family: gemma4
source: config.json of nvidia/Gemma-4-31B-IT-NVFP4
hub: [nvidia/Gemma-4-31B-IT-NVFP4]
hidden_size: 5376
vocabulary: 262144
max_context: 262144
bidirectional_images: true
tied_embeddings: true
layer_count: 60
layers:  # counted from 0; the entry without 'at' is all the others
  - at: 5-59/6
    attention: {query_heads: 32, kv_heads: 4, head_dim: 512}
    mlp: {width: 21504}
    extra_parameters: {key_value: -11010048, other: 11776}
  - attention: {query_heads: 32, kv_heads: 16, head_dim: 256, window: 1024}
    mlp: {width: 21504}
    extra_parameters: {other: 11264}
extra_parameters: {encoders: 576009072}
weights: {format: nvfp4, bits: {mlp: 4.5}}
cache_dtype: fp8

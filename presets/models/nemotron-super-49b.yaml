# 49.9B parameters, counted from the shapes plus extra_parameters.
format: 1
name: nemotron-super-49b
family: nemotron-nas
source: config.json of nvidia/Llama-3_3-Nemotron-Super-49B-v1
hub: [nvidia/Llama-3_3-Nemotron-Super-49B-v1]
hidden_size: 8192
vocabulary: 128256
max_context: 131072
layer_count: 80
layers:  # counted from 0; the entry without 'at' is all the others
  - at: 0
    attention: {query_heads: 64, kv_heads: 8, head_dim: 128}
    mlp: {width: 14336}
  - at: 11
    mlp: {width: 17920}
    extra_parameters: {other: -8192}
  - at: 46
    mlp: {width: 28672}
    extra_parameters: {other: -8192}
  - at: 6-7, 43-44, 48
    mlp: {width: 14336}
    extra_parameters: {other: -8192}
  - at: 62-63, 66-67, 69-70
    mlp: {width: 2816}
    extra_parameters: {other: -8192}
  - at: 54-55, 57-59, 64-65, 68
    mlp: {width: 5632}
    extra_parameters: {other: -8192}
  - at: 42, 45-49/2, 50-51, 53, 56, 60-61
    mlp: {width: 7168}
    extra_parameters: {other: -8192}
  - attention: {query_heads: 64, kv_heads: 8, head_dim: 128}
    mlp: {width: 28672}

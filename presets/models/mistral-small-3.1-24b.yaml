# 24.0B parameters, counted from the shapes plus extra_parameters.
format: 1
name: mistral-small-3.1-24b
family: mistral3
source: config.json of mistralai/Mistral-Small-3.1-24B-Base-2503
hub: [mistralai/Mistral-Small-3.1-24B-Base-2503]
hidden_size: 5120
vocabulary: 131072
max_context: 131072
layer_count: 40
layers:  # all alike
  - attention: {query_heads: 32, kv_heads: 8, head_dim: 128}
    mlp: {width: 32768}
extra_parameters: {encoders: 439226368}

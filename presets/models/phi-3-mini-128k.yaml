# 3.82B parameters, counted from the shapes plus extra_parameters.
format: 1
name: phi-3-mini-128k
family: phi3
source: config.json of microsoft/Phi-3-mini-128k-instruct
hub: [microsoft/Phi-3-mini-128k-instruct]
hidden_size: 3072
vocabulary: 32064
max_context: 131072
layer_count: 32
layers:  # all alike
  - attention: {query_heads: 32, kv_heads: 32, head_dim: 96, window: 262144}
    mlp: {width: 8192}

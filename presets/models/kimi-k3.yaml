# 2.78T parameters, counted from the shapes plus extra_parameters.
format: 1
name: kimi-k3
family: kimi_k3
source: config.json of moonshotai/Kimi-K3
hub: [moonshotai/Kimi-K3]
hidden_size: 7168
vocabulary: 163840
max_context: 1048576
layer_count: 93
layers:  # counted from 0; the entry without 'at' is all the others
  - at: 0
    states: [{kind: kimi_delta, recurrent_elements: 1572864, recurrent_element_bytes: 4, conv_channels: 36864, conv_taps: 3}]
    mlp: {width: 33792}
    extra_parameters: {mixer: 442892288, other: 848096}
  - at: 3-91/4, 92
    attention: {query_heads: 96, head_dim: 128, latent: {rank: 512, rope_dim: 64, query_rank: 1536}}
    mlp: {width: 6144, experts: 896, active_experts: 16, expert_width: 3072, gated: false}
    extra_parameters: {mixer: 88080384, mlp: 95420416, experts: -9865003008, other: 2048}
  - states: [{kind: kimi_delta, recurrent_elements: 1572864, recurrent_element_bytes: 4, conv_channels: 36864, conv_taps: 3}]
    mlp: {width: 6144, experts: 896, active_experts: 16, expert_width: 3072, gated: false}
    extra_parameters: {mixer: 442892288, mlp: 95420416, experts: -9865003008, other: 848096}
extra_parameters: {encoders: 390070272}
weights: {format: mxfp4, bits: {mlp: 12.84576907044602, experts: 4.25}}

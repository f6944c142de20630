# Types that ship their own code. Few of their defaults are recorded, so most keys are needed.

baichuan:
  like: .decoder

internlm:
  like: .decoder
  QkvBias: bias
  OutputBias: bias

internlm2:
  like: internlm

internlm3:
  like: internlm

xverse:
  like: .decoder

orion:
  like: .decoder
  NormVectors: 2

# vLLM runs MiniCPM 4 with dense attention, whatever its sparse_config says.
minicpm:
  like: .decoder
  defaults: {tie_word_embeddings: true}
  Sparse: num_experts
  Experts: num_experts
  ActiveExperts: num_experts_per_tok
  ExpertWidth: intermediate_size
  ignores: sparse_config

exaone:
  like: .decoder
  Layers: num_layers ?? num_hidden_layers

mimo:
  like: [.decoder, .qkv_bias, .qwen_window]
  DraftLayers: num_nextn_predict_layers

mimo_v2:
  like: mimo_v2_flash
  towers: {vision_config: .unknown_tower}

minimax_m3:
  like: minimax_m3_vl_text

minimax_text_01:
  like: minimax

minimax_m1:
  like: minimax

deepseek:
  like: [.decoder, .moe]

qwen:
  like: [.decoder, .qkv_bias]
  Layers: num_hidden_layers ?? n_layer
  Hidden: hidden_size ?? n_embd
  Heads: num_attention_heads ?? n_head
  KvHeads: Heads
  HeadDim: kv_channels ?? Hidden / Heads
  DenseWidth: (intermediate_size ?? ffn_hidden_size) // 2
  towers: {visual: .unknown_tower}
  Encoders: if(visual, Hidden * (5 * Hidden + visual.width))

bailing_moe:
  like: [.decoder, .moe]
  AttentionExtras: if(use_qk_norm, 2 * HeadDim)

# Latent attention closes each group of layers, and lightning attention fills the rest.
bailing_hybrid:
  like: [.decoder, .moe, .mla, .lightning]
  Attends: not is_local(layer_group_size)
  StateSize: count(head_dim)
  Refusal: if(not 'BailingMoeV2_5ForCausalLM' in architectures, 'of the bailing_hybrid models,
    kvplan knows only BailingMoeV2_5ForCausalLM and BailingMoeV3ForCausalLM')

# Kimi delta attention in place of lightning, and latent attention after the last whole group too.
bailing_moe_v3:
  like: [.decoder, .moe, .mla, .kimi_delta]
  Attends: not is_local(layer_group_size) or i >= Layers // layer_group_size * layer_group_size
  StateHeads: count(Heads)
  StateSize: count(head_dim)
  ConvKernel: short_conv_kernel_size
  StateInputWeights: 5 * Inner * Hidden
  GateWidth: if(gated_attention_proj_granularity_type == 'head_wise', Heads,
    gated_attention_proj_granularity_type == 'element_wise', Heads * ValueDim)

sarvam_mla:
  like: [.decoder, .moe, .mla]

grok-1:
  like: [.decoder, .all_experts]
  ExpertWidth: moe_intermediate_size ?? intermediate_size
  SharedWidth: if(residual_moe, intermediate_size)
  SharedIsDense: true
  Norms: 4

# Its queries pass through a narrow projection that all heads share.
step3_text:
  like: .decoder
  KvHeads: num_attention_groups
  QueryWeights: share_q_dim * (Hidden + Heads * HeadDim)
  Sparse: if(moe_layers_enum != null, i in moe_layers_enum, i >= 1)
  Experts: moe_num_experts
  ActiveExperts: moe_top_k
  ExpertWidth: moe_intermediate_size
  SharedWidth: share_expert_dim

# Falcon, as it was first published.
refinedwebmodel:
  like: falcon

refinedweb:
  like: falcon
  KvHeads: count(n_head_kv ?? num_kv_heads)
  Norms: 2
  ignores: multi_query

phi-msft:
  like: .gpt
  KvHeads: n_head_kv ?? Heads
  Norms: 1

mixformer-sequential:
  like: phi-msft

chatglm:
  like: .decoder
  Layers: num_layers
  Vocabulary: padded_vocab_size ?? vocab_size
  KvHeads: if(multi_query_attention, multi_query_group_num, Heads)
  HeadDim: kv_channels ?? Hidden / Heads
  DenseWidth: ffn_hidden_size ?? inner_hidden_size
  QkvBias: add_qkv_bias or add_bias_linear
  towers: {vision_config: .unknown_tower}
  Projector: Hidden * (4 * (VisionWidth ?? 0) + Hidden + 3 * DenseWidth)

# Block-sparse attention reads less, and stores all.
phi3small:
  like: .decoder
  defaults: {tie_word_embeddings: true}
  DenseWidth: ff_intermediate_size
  MlpBias: true
  NormVectors: 2

# The whole stack runs several times, with a cache for each pass.
ouro:
  like: [.decoder, .qwen_window]
  Caches: count(total_ut_steps)
  Norms: 4

nanbeige:
  like: .decoder
  Caches: count(num_loops ?? 1)

# Found by architecture search: any layer may lack its attention or its MLP.
nemotron-nas:
  like: .decoder
  Attention: block_configs[i]['attention']
  Ffn: block_configs[i]['ffn']
  Attends: not (Attention['no_op'] or Attention['replace_with_linear'])
  KvHeads: Heads / Attention['n_heads_in_group']
  Window: Attention['window_length']
  Slides: Window != null
  HasMlp: not (Ffn['no_op'] or Ffn['replace_with_linear'])
  DenseWidth: Ffn['intermediate_size'] ?? round_up(2 * Ffn['ffn_mult'] * Hidden // 3, 256)
  MixerWeights: Hidden * Hidden * (if(Attention['replace_with_linear'], 1, 0) +
    if(Ffn['replace_with_linear'], 1, 0))
  Norms: if(Attention['no_op'], 0, 1) + if(Ffn['no_op'], 0, 1)

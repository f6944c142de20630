# The parts that families are made of. docs/families.md describes the format: each entry ends at a
# blank line. Throughout this folder, defaults and rules follow the configuration and modelling
# classes of transformers 5.17, or vLLM 0.36's for the types that transformers lacks.

.decoder:
  Layers: num_hidden_layers
  Hidden: hidden_size
  Vocabulary: vocab_size
  Tied: tie_word_embeddings
  Heads: num_attention_heads
  KvHeads: num_key_value_heads ?? Heads
  HeadDim: head_dim ?? Hidden / Heads
  Type: layer_types[i]
  Window: sliding_window
  Slides: sliding_window != null and use_sliding_window != false
  DenseWidth: intermediate_size
  QkvBias: attention_bias
  OutputBias: attention_bias
  MlpBias: mlp_bias

# GPT-2's form: as many KV heads as heads, LayerNorm, biases and an MLP without a gate.
.classic:
  like: .decoder
  KvHeads: Heads
  HeadDim: Hidden / Heads
  QkvBias: true
  OutputBias: true
  MlpBias: true
  Gated: false
  NormVectors: 2
  Refusal: if((num_key_value_heads ?? KvHeads) != KvHeads, 'its own code may use
    num_key_value_heads, which its type does not; try --as llama')

.qk_norm:
  AttentionExtras: 2 * HeadDim

.wide_qk_norm:
  AttentionExtras: (Heads + KvHeads) * HeadDim

.qkv_bias:
  QkvBias: true
  OutputBias: false

.moe:
  Experts: n_routed_experts ?? num_local_experts ?? num_experts
  ActiveExperts: num_experts_per_tok
  ExpertWidth: moe_intermediate_size
  SharedWidth: ExpertWidth * ((num_shared_experts ?? n_shared_experts) or 0)
  Sparse: if(mlp_layer_types, mlp_layer_types[i] != 'dense', SparseByDefault)
  SparseByDefault: Experts and i >= (first_k_dense_replace ?? 0)
  DraftLayers: num_nextn_predict_layers ?? num_mtp_layers

# Experts in every layer, as wide as the MLP would be.
.all_experts:
  Experts: num_local_experts ?? num_experts
  ActiveExperts: num_experts_per_tok
  ExpertWidth: intermediate_size
  Sparse: true

.mla:
  Latent: true
  LatentRank: kv_lora_rank
  RopeDim: qk_rope_head_dim
  QueryRank: q_lora_rank
  HeadDim: qk_nope_head_dim
  ValueDim: v_head_dim
  ignores: use_mla

# DeepSeek's sparse attention. vLLM keeps each key in FP8 with a 4-byte scale.
.indexer:
  Slides: false
  Indexes: true
  IndexerWidth: if(Indexes, count(index_head_dim))
  IndexerBytes: index_head_dim + 4
  IndexerWeights: index_n_heads * (index_head_dim * QueryRank + Hidden) + index_head_dim * Hidden
  SelectedTokens: index_topk

.mamba:
  Slides: false
  StateKind: ('mamba')
  Recurs: not IsAttention
  Inner: count(mamba_expand) * Hidden
  StateSize: count(mamba_d_state)
  StepRank: if(mamba_dt_rank in ['auto', null], round_up(Hidden, 16) / 16, mamba_dt_rank)
  StateElements: Inner * StateSize
  ConvChannels: Inner
  ConvKernel: mamba_d_conv
  StateInputWeights: Inner * (2 * Hidden + 2 * StepRank + 2 * StateSize)
  StateOutputWeights: Inner * Hidden
  StateExtras: Inner * (StateSize + 3)

.mamba2:
  Slides: false
  StateKind: ('mamba2')
  StateDtype: mamba_ssm_cache_dtype ?? mamba_ssm_dtype
  Recurs: not IsAttention
  Inner: count(mamba_expand) * Hidden
  StateHeads: count(mamba_n_heads)
  StateSize: count(mamba_d_state)
  Groups: count(mamba_n_groups)
  ConvKernel: mamba_d_conv
  StateElements: Inner * StateSize
  GroupChannels: 2 * Groups * StateSize
  ConvChannels: Inner + GroupChannels
  StateInputWeights: Hidden * (Inner + ConvChannels + StateHeads)
  StateOutputWeights: Inner * Hidden
  StateExtras: ConvChannels + Inner + 3 * StateHeads
  ignores: mamba_d_head

.gated_delta:
  Slides: false
  StateKind: ('gated_delta')
  StateDtype: mamba_ssm_dtype
  Recurs: not IsAttention
  KeyHeads: count(linear_num_key_heads)
  KeySize: count(linear_key_head_dim)
  StateHeads: count(linear_num_value_heads)
  ValueSize: count(linear_value_head_dim)
  Inner: StateHeads * ValueSize
  StateElements: Inner * KeySize
  ConvChannels: 2 * KeyHeads * KeySize + Inner
  ConvKernel: linear_conv_kernel_dim
  StateInputWeights: Hidden * (ConvChannels + Inner)
  StateOutputWeights: Inner * Hidden
  StateExtras: 2 * StateHeads * (Hidden + 1) + ValueSize

.kimi_delta:
  Slides: false
  StateKind: ('kimi_delta')
  StateDtype: ('float32')
  Recurs: not IsAttention
  StateHeads: count(linear_attn_config.num_heads ?? linear_num_heads)
  StateSize: count(linear_attn_config.head_dim ?? linear_head_dim)
  ConvKernel: linear_attn_config.short_conv_kernel_size ?? linear_conv_kernel_dim
  Inner: StateHeads * StateSize
  StateElements: Inner * StateSize
  ConvChannels: 3 * Inner
  LowRank: StateSize * (Hidden + Inner)
  StateInputWeights: 3 * Inner * Hidden + LowRank + if(linear_attn_config.use_full_rank_gate, Inner
    * Hidden, LowRank)
  StateOutputWeights: Inner * Hidden
  StateExtras: StateHeads * (Hidden + 1) + Inner + StateSize

# Lightning attention keeps one square matrix for each head.
.lightning:
  Slides: false
  StateKind: ('linear')
  Recurs: not IsAttention
  StateSize: count(HeadDim)
  StateElements: Heads * StateSize * StateSize
  StateInputWeights: 4 * Heads * StateSize * Hidden
  StateOutputWeights: Heads * StateSize * Hidden

# A type that no entry names, once its keys have been found to be only these.
.unknown:
  like: [.decoder, .moe]
  ExpertWidth: moe_intermediate_size ?? intermediate_size
  SharedWidth: shared_expert_intermediate_size ?? ExpertWidth * ((num_shared_experts ??
    n_shared_experts) or 0)
  ActiveExperts: num_experts_per_tok ?? moe_topk ?? moe_top_k
  Experts: n_routed_experts ?? num_local_experts ?? num_experts ?? moe_num_experts
  ignores: max_window_layers

# Models with recurrent layers, alone or among attention layers.

jamba:
  like: [.decoder, .all_experts, .mamba]
  defaults: {num_hidden_layers: 32, hidden_size: 4096, vocab_size: 65536, num_attention_heads: 32,
    num_key_value_heads: 8, intermediate_size: 14336, num_experts: 16, num_experts_per_tok: 2,
    expert_layer_period: 2, expert_layer_offset: 1, mamba_expand: 2, mamba_d_state: 16,
    mamba_dt_rank: auto, mamba_d_conv: 4, attn_layer_period: 8, attn_layer_offset: 4,
    max_position_embeddings: 262144}
  Attends: i % attn_layer_period == attn_layer_offset
  Sparse: Experts >= 2 and i % expert_layer_period == expert_layer_offset
  ignores: layers_block_type

bamba:
  like: [.decoder, .mamba2]
  defaults: {num_hidden_layers: 32, hidden_size: 4096, vocab_size: 128000, num_attention_heads: 32,
    num_key_value_heads: 8, intermediate_size: 14336, mamba_expand: 2, mamba_n_heads: 128,
    mamba_d_state: 256, mamba_n_groups: 1, mamba_d_conv: 4, max_position_embeddings: 262144}
  Attends: i in attn_layer_indices
  ignores: layers_block_type

falcon_h1:
  like: [.decoder, .mamba2]
  defaults: {num_hidden_layers: 32, hidden_size: 4096, vocab_size: 128000, num_attention_heads: 32,
    num_key_value_heads: 8, intermediate_size: 14336, mamba_d_ssm: 1024, mamba_expand: 2,
    mamba_n_heads: 128, mamba_d_state: 256, mamba_n_groups: 1, mamba_d_conv: 4,
    max_position_embeddings: 8192}
  Recurs: true
  Inner: count(mamba_d_ssm ?? mamba_expand * Hidden)
  ignores: [attn_layer_indices, ssm_in_multiplier, ssm_out_multiplier, ssm_multipliers,
    layers_block_type]

granitemoehybrid:
  like: [.decoder, .all_experts, .mamba2]
  defaults: {num_hidden_layers: 32, hidden_size: 4096, vocab_size: 32000, num_attention_heads: 32,
    shared_intermediate_size: 1024, num_experts: 8, num_experts_per_tok: 2,
    intermediate_size: 11008, mamba_expand: 2, mamba_n_heads: 128, mamba_d_state: 256,
    mamba_n_groups: 1, mamba_d_conv: 4, max_position_embeddings: 2048}
  Type: (layer_types ?? layers_block_type)[i]
  Attends: false
  Sparse: Experts
  DenseWidth: shared_intermediate_size
  SharedWidth: shared_intermediate_size

# Each layer is one block: Mamba-2 (M), attention (*), an MLP (-) or experts (E).
nemotron_h:
  like: [.decoder, .moe, .mamba2]
  defaults: {hidden_size: 4096, vocab_size: 131072, num_attention_heads: 32, num_key_value_heads: 8,
    head_dim: 128, intermediate_size: 21504, num_experts: 8, num_experts_per_tok: 2,
    moe_intermediate_size: 7688, moe_shared_expert_intermediate_size: 7688,
    mamba_ssm_dtype: float32, mamba_head_dim: 64, mamba_num_heads: 128, ssm_state_size: 128,
    n_groups: 8, conv_kernel: 4, max_position_embeddings: 4096, hybrid_override_pattern: "ME*-"}
  HeadDim: attention_head_dim ?? head_dim ?? Hidden / Heads
  Blocks: layers_block_type ?? layer_types ?? hybrid_override_pattern
  Layers: len(Blocks)
  Block: Blocks[i]
  Type: if(Block == 'M', 'mamba', Block == '*', 'attention', Block == '-', 'mlp', Block == 'E',
    'moe', Block)
  Recurs: Type in ['mamba', 'linear_attention']
  HasMlp: Type in ['mlp', 'moe'] or IsDraft
  Sparse: Type != 'mlp'
  Gated: false
  Norms: 1
  DenseWidth: here(intermediate_size)
  SharedWidth: moe_shared_expert_intermediate_size
  ExpertInputs: moe_latent_size
  StateHeads: count(mamba_num_heads)
  Inner: StateHeads * count(mamba_head_dim)
  StateSize: count(ssm_state_size)
  Groups: count(mamba_n_groups ?? n_groups)
  ConvKernel: mamba_d_conv ?? conv_kernel
  ignores: mamba_d_state

# Its attention and MLP are one block that several layers share, each with its own cache.
.zamba:
  like: .decoder
  Type: (layers_block_type ?? layer_types)[i]
  HeadDim: head_dim ?? attention_head_dim ?? 2 * Hidden / Heads
  Recurs: true
  Slides: false
  HasMlp: false
  Norms: 1
  QueryWeights: 0
  KeyWeights: 0
  ValueWeights: 0
  OutputWeights: Hidden * Hidden
  SharedBlock: Hidden * ((3 * Heads + 4 * KvHeads) * HeadDim + 3 * (intermediate_size ?? 4 *
    Hidden))
  ignores: [attn_layer_period, attn_layer_offset, kv_channels]

zamba:
  like: [.mamba, .zamba]
  defaults: {mamba_expand: 2, mamba_d_state: 16, mamba_dt_rank: auto, mamba_d_conv: 4,
    num_hidden_layers: 76, hidden_size: 3712, vocab_size: 32000, tie_word_embeddings: true,
    num_attention_heads: 16, num_key_value_heads: 16, intermediate_size: 14848,
    attn_layer_period: 6, attn_layer_offset: 4, max_position_embeddings: 4096}
  Attends: i == 2 or i >= 3 and (i - 3) % attn_layer_period == attn_layer_offset
  OuterExtras: SharedBlock

zamba2:
  like: [.mamba2, .zamba]
  defaults: {mamba_expand: 2, n_mamba_heads: 8, mamba_d_state: 64, mamba_ngroups: 1,
    mamba_d_conv: 4, num_hidden_layers: 54, hidden_size: 2560, vocab_size: 32000,
    tie_word_embeddings: true, num_attention_heads: 32, adapter_rank: 128, num_mem_blocks: 1,
    max_position_embeddings: 4096}
  Attends: i in [6, 12, 18, 24, 30, 36, 42, 47, 51]
  StateHeads: count(n_mamba_heads)
  Groups: count(mamba_ngroups)
  AttentionExtras: adapter_rank * (Hidden + 2 * (intermediate_size ?? 4 * Hidden) +
    if(use_shared_attention_adapter, 12 * Hidden, 0))
  OuterExtras: num_mem_blocks * SharedBlock

olmo_hybrid:
  like: [.decoder, .wide_qk_norm, .gated_delta]
  defaults: {num_hidden_layers: 32, hidden_size: 3840, vocab_size: 100352, num_attention_heads: 30,
    intermediate_size: 11008, linear_conv_kernel_dim: 4, max_position_embeddings: 65536}
  Attends: i % 4 == 3 or Layers < 4 and i == Layers - 1
  KeyHeads: count(linear_num_key_heads ?? Heads)
  StateHeads: count(linear_num_value_heads ?? Heads)
  KeySize: count(linear_key_head_dim ?? 3 * Hidden // (4 * KeyHeads))
  ValueSize: count(linear_value_head_dim ?? 2 * KeySize)

.lfm2:
  like: [.decoder, .qk_norm]
  Tied: tie_embedding ?? tie_word_embeddings
  Attends: full_attn_idxs == null or i in full_attn_idxs
  Slides: false
  StateKind: ('convolution')
  Recurs: not IsAttention
  ConvChannels: Hidden
  ConvKernel: conv_L_cache
  StateInputWeights: 3 * Hidden * Hidden
  StateOutputWeights: Hidden * Hidden

lfm2:
  like: .lfm2
  defaults: {num_hidden_layers: 32, hidden_size: 2560, vocab_size: 65536, tie_word_embeddings: true,
    num_attention_heads: 32, num_key_value_heads: 8, block_auto_adjust_ff_dim: true,
    block_ffn_dim_multiplier: 1.0, block_multiple_of: 256, conv_L_cache: 3,
    intermediate_size: 12288, max_position_embeddings: 128000}
  Stated: block_ff_dim ?? intermediate_size
  DenseWidth: if(not block_auto_adjust_ff_dim, Stated, block_ffn_dim_multiplier == null, 2 * Stated
    // 3, round_up(2 * Stated // 3 * block_ffn_dim_multiplier // 1, block_multiple_of))

lfm2_moe:
  like: [.lfm2, .moe]
  defaults: {num_hidden_layers: 32, hidden_size: 2048, vocab_size: 65536, tie_word_embeddings: true,
    num_attention_heads: 32, num_key_value_heads: 8, intermediate_size: 7168, conv_L_cache: 3,
    num_experts: 32, num_experts_per_tok: 4, moe_intermediate_size: 1792, num_dense_layers: 2,
    max_position_embeddings: 128000}
  Sparse: i >= num_dense_layers

minimax:
  like: [.decoder, .all_experts, .lightning]
  defaults: {num_hidden_layers: 32, hidden_size: 4096, vocab_size: 32000, num_attention_heads: 32,
    num_key_value_heads: 8, intermediate_size: 14336, num_experts: 8, num_experts_per_tok: 2,
    max_position_embeddings: 131072}
  Attends: attn_type_list[i] ?? i % 2 == 0

.attention_free:
  Layers: num_hidden_layers
  Hidden: hidden_size
  Vocabulary: vocab_size
  Tied: tie_word_embeddings
  Attends: false
  Recurs: true
  HasMlp: false
  Norms: 1
  ignores: ssm_cfg

mamba:
  like: [.mamba, .attention_free]
  defaults: {expand: 2, state_size: 16, time_step_rank: auto, conv_kernel: 4, num_hidden_layers: 32,
    hidden_size: 768, vocab_size: 50280, tie_word_embeddings: true}
  Inner: count(intermediate_size ?? expand * Hidden)
  StateSize: count(state_size)
  StepRank: if(time_step_rank == 'auto', round_up(Hidden, 16) / 16, time_step_rank)
  ConvKernel: conv_kernel

falcon_mamba:
  like: mamba

mamba2:
  like: [.mamba2, .attention_free]
  defaults: {head_dim: 64, num_heads: 128, state_size: 128, n_groups: 8, conv_kernel: 4,
    num_hidden_layers: 64, hidden_size: 4096, vocab_size: 32768}
  StateHeads: count(num_heads)
  Inner: StateHeads * count(head_dim)
  StateSize: count(state_size)
  Groups: count(n_groups)
  ConvKernel: conv_kernel

rwkv:
  like: .attention_free
  defaults: {num_hidden_layers: 32, hidden_size: 4096, vocab_size: 50277}
  StateKind: ('linear')
  StateDtype: ('float32')
  StateElements: 3 * Hidden
  ConvChannels: 2 * Hidden
  ConvKernel: 2
  StateInputWeights: Hidden * (3 * (attention_hidden_size ?? Hidden) + Hidden)
  StateOutputWeights: Hidden * (attention_hidden_size ?? Hidden)
  HasMlp: true
  Gated: false
  DenseWidth: intermediate_size ?? 4 * Hidden
  Norms: 7

xlstm:
  like: .attention_free
  defaults: {num_hidden_layers: 32, hidden_size: 4096, vocab_size: 50304, qk_dim_factor: 0.5,
    v_dim_factor: 1.0, inference_state_dtype: float32, num_heads: 8, ffn_proj_factor: 2.667,
    ffn_round_up_to_multiple_of: 64}
  Layers: num_blocks ?? num_hidden_layers
  Hidden: embedding_dim ?? hidden_size
  Keys: round_up(Hidden * qk_dim_factor, 64)
  Values: round_up(Hidden * v_dim_factor, 64)
  StateKind: ('linear')
  StateDtype: inference_state_dtype
  StateElements: Keys * (Values // num_heads + 1) + num_heads
  StateInputWeights: 2 * Hidden * (Keys + Values + num_heads)
  StateOutputWeights: Values * Hidden
  HasMlp: true
  DenseWidth: round_up(Hidden * ffn_proj_factor, ffn_round_up_to_multiple_of)
  Norms: 3
  ignores: v_head_dim

# Other mixtures of experts.

gpt_oss:
  like: [.decoder, .all_experts]
  defaults: {num_hidden_layers: 36, hidden_size: 2880, vocab_size: 201088, num_attention_heads: 64,
    num_key_value_heads: 8, head_dim: 64, sliding_window: 128, intermediate_size: 2880,
    attention_bias: true, num_experts: 128, num_experts_per_tok: 4, max_position_embeddings: 131072}
  Slides: is_local(2)
  MlpBias: true
  AttentionExtras: Heads
  RouterExtras: Experts

afmoe:
  like: [.decoder, .qk_norm, .moe]
  defaults: {num_hidden_layers: 32, hidden_size: 2048, vocab_size: 200192, num_attention_heads: 16,
    head_dim: 128, sliding_window: 1024, global_attn_every_n_layers: 4, intermediate_size: 6144,
    num_experts: 64, num_experts_per_tok: 6, moe_intermediate_size: 1408, n_shared_experts: 2,
    num_dense_layers: 1, max_position_embeddings: 16384}
  Slides: is_local(global_attn_every_n_layers)
  Sparse: i >= num_dense_layers
  GateWidth: Heads * HeadDim
  Norms: 4

aria_text:
  like: [.decoder, .all_experts]
  defaults: {num_hidden_layers: 32, hidden_size: 4096, vocab_size: 32000, num_attention_heads: 32,
    intermediate_size: 4096, moe_num_experts: 8, moe_topk: 2, moe_num_shared_experts: 2,
    max_position_embeddings: 2048}
  Experts: moe_num_experts
  ActiveExperts: moe_topk
  SharedWidth: ExpertWidth * moe_num_shared_experts

# The dense layers come first and have a window pattern of their own.
cohere2_moe:
  like: [.decoder, .moe]
  defaults: {num_hidden_layers: 40, hidden_size: 8192, vocab_size: 256000,
    tie_word_embeddings: true, num_attention_heads: 64, head_dim: 128, sliding_window: 4096,
    prefix_dense_sliding_window_pattern: 1, sliding_window_pattern: 4, intermediate_size: 22528,
    num_experts: 8, num_experts_per_tok: 2, n_shared_experts: 0, max_position_embeddings: 8192}
  Dense: first_k_dense_replace ?? 0
  Slides: if(i < Dense, is_local(prefix_dense_sliding_window_pattern), (i - Dense + 1) %
    sliding_window_pattern != 0)
  DenseWidth: prefix_dense_intermediate_size or intermediate_size
  ExpertWidth: intermediate_size
  Norms: 1

dbrx:
  like: [.decoder, .all_experts]
  defaults: {n_layers: 24, d_model: 2048, vocab_size: 32000, n_heads: 16, max_seq_len: 2048,
    attn_config.kv_n_heads: 1, ffn_config.ffn_hidden_size: 3584, ffn_config.moe_num_experts: 4,
    ffn_config.moe_top_k: 1}
  Layers: num_hidden_layers ?? n_layers
  Hidden: hidden_size ?? d_model
  Heads: num_attention_heads ?? n_heads
  KvHeads: attn_config.kv_n_heads
  HeadDim: Hidden / Heads
  Experts: ffn_config.moe_num_experts
  ActiveExperts: ffn_config.moe_top_k
  ExpertWidth: ffn_config.ffn_hidden_size

dots1:
  like: [.decoder, .qk_norm, .moe]
  defaults: {num_hidden_layers: 62, hidden_size: 4608, vocab_size: 152064, num_attention_heads: 32,
    num_key_value_heads: 32, sliding_window: 4096, max_window_layers: 62, intermediate_size: 10944,
    moe_intermediate_size: 1408, first_k_dense_replace: 0, max_position_embeddings: 2048}
  Slides: Window != null and i >= max_window_layers

ernie4_5:
  like: .decoder
  defaults: {num_hidden_layers: 18, hidden_size: 1024, vocab_size: 103424,
    tie_word_embeddings: true, num_attention_heads: 16, num_key_value_heads: 2, head_dim: 128,
    intermediate_size: 3072, max_position_embeddings: 131072}
  QkvBias: use_bias
  OutputBias: use_bias
  MlpBias: use_bias

paddleocr_vl_text:
  like: ernie4_5

ernie4_5_moe:
  like: [ernie4_5, .moe]
  defaults: {num_hidden_layers: 28, hidden_size: 2560, num_attention_heads: 20,
    num_key_value_heads: 4, head_dim: null, intermediate_size: 12288, moe_num_experts: 64, moe_k: 6,
    moe_intermediate_size: 1536, moe_num_shared_experts: 2, moe_layer_start_index: 1,
    moe_layer_end_index: -1, moe_layer_interval: 1}
  Experts: moe_num_experts
  ActiveExperts: moe_k
  SharedWidth: ExpertWidth * moe_num_shared_experts
  Sparse: i >= moe_layer_start_index and (moe_layer_end_index < 0 or moe_layer_end_index >= i) and
    not is_local(moe_layer_interval)

# A second, narrower set of experts serves image tokens.
ernie4_5_vl_moe_text:
  like: [ernie4_5, .moe]
  defaults: {num_hidden_layers: 28, hidden_size: 2560, num_attention_heads: 20,
    num_key_value_heads: 4, head_dim: null, intermediate_size: 12288, moe_num_experts: 64, moe_k: 6,
    moe_num_shared_experts: 2, moe_intermediate_size: [1536, 512], first_k_dense_replace: 1}
  Experts: moe_num_experts
  ActiveExperts: moe_k
  ExpertWidth: moe_intermediate_size[0] + moe_intermediate_size[1]
  SharedWidth: moe_intermediate_size[0] * moe_num_shared_experts

exaone_moe:
  like: [exaone4, .moe]
  defaults: {num_experts: 64, num_experts_per_tok: 8, moe_intermediate_size: 1024,
    n_shared_experts: 1, first_k_dense_replace: 1}
  Window: if(sliding_windows, here(sliding_windows)) or sliding_window
  Slides: sliding_window != null and is_local(sliding_window_pattern)

hunyuan_v1_dense:
  like: [.decoder, .qk_norm]
  defaults: {num_hidden_layers: 32, hidden_size: 4096, vocab_size: 290943, num_attention_heads: 32,
    intermediate_size: 11008, max_position_embeddings: 2048}
  HeadDim: head_dim ?? attention_head_dim ?? Hidden / Heads
  ignores: [kv_lora_rank, v_head_dim]

hunyuan_vl_text:
  like: hunyuan_v1_dense
  defaults: {tie_word_embeddings: true}

hunyuan_v1_moe:
  like: [hunyuan_v1_dense, .all_experts]
  defaults: {num_experts: 1, moe_topk: 1}
  Experts: here(num_local_experts ?? num_experts)
  ActiveExperts: here(num_experts_per_tok ?? moe_topk)
  SharedWidth: intermediate_size

hy_v3:
  like: [.decoder, .qk_norm, .moe]
  defaults: {num_hidden_layers: 80, hidden_size: 4096, vocab_size: 120832, num_attention_heads: 64,
    num_key_value_heads: 8, head_dim: 128, intermediate_size: 13312, num_experts: 192,
    num_experts_per_tok: 8, moe_intermediate_size: 1536, n_shared_experts: 1,
    max_position_embeddings: 131072, first_k_dense_replace: 1}

# Each layer convolves its keys, values and both residual branches.
inkling_text:
  like: [.decoder, .qk_norm, .moe]
  defaults: {num_hidden_layers: 66, hidden_size: 6144, vocab_size: 201024,
    swa_num_attention_heads: 64, num_attention_heads: 64, swa_num_key_value_heads: 16,
    num_key_value_heads: 8, swa_head_dim: 128, head_dim: 128, sliding_window_size: 512,
    intermediate_size: 24576, num_experts: 256, num_experts_per_tok: 6, moe_intermediate_size: 3072,
    n_shared_experts: 2, d_rel: 16, conv_kernel_size: 4, max_position_embeddings: 131072}
  Window: sliding_window ?? sliding_window_size
  Slides: if(local_layer_ids != null, i in local_layer_ids, is_local(6))
  Heads: if(IsSliding, swa_num_attention_heads, num_attention_heads)
  KvHeads: if(IsSliding, swa_num_key_value_heads, num_key_value_heads)
  HeadDim: if(IsSliding, swa_head_dim, head_dim)
  GateWidth: Heads * d_rel
  SparseByDefault: i >= (dense_mlp_idx ?? 0)
  DenseWidth: dense_intermediate_size or intermediate_size
  ExpertWidth: if(dense_intermediate_size, intermediate_size, moe_intermediate_size)
  StateKind: ('convolution')
  Recurs: true
  ConvChannels: 2 * KvHeads * HeadDim + 2 * Hidden
  ConvKernel: sconv_kernel_size ?? conv_kernel_size

# Its query and output projections are experts too.
jetmoe:
  like: [.decoder, .all_experts]
  defaults: {num_hidden_layers: 12, hidden_size: 2048, vocab_size: 32000, tie_word_embeddings: true,
    num_key_value_heads: 16, kv_channels: 128, intermediate_size: 5632, num_experts: 8,
    num_experts_per_tok: 2, max_position_embeddings: 4096}
  KvHeads: num_key_value_heads
  Heads: KvHeads * ActiveExperts
  HeadDim: head_dim ?? kv_channels
  QueryWeights: Experts * KvHeads * HeadDim * Hidden
  OutputWeights: QueryWeights

laguna:
  like: [.decoder, .qk_norm, .moe]
  defaults: {num_hidden_layers: 40, hidden_size: 2048, vocab_size: 100352, num_attention_heads: 48,
    num_key_value_heads: 8, head_dim: 128, sliding_window: 512, intermediate_size: 8192,
    num_experts: 256, num_experts_per_tok: 8, moe_intermediate_size: 512,
    shared_expert_intermediate_size: 512, gating: true, max_position_embeddings: 131072,
    first_k_dense_replace: 1}
  Heads: num_attention_heads_per_layer[i] or num_attention_heads
  Slides: false
  GateWidth: Heads * if(gating in [true, 'per-head'], 1, HeadDim)
  SharedWidth: shared_expert_intermediate_size

# Its attention_chunk_size repeats the window and does not make it chunked.
mimo_v2_flash:
  like: [.decoder, .moe]
  defaults: {num_hidden_layers: 48, hidden_size: 4096, vocab_size: 152576, num_attention_heads: 64,
    num_key_value_heads: 4, head_dim: 192, sliding_window: 128, intermediate_size: 16384,
    num_experts: 256, num_experts_per_tok: 8, moe_intermediate_size: 2048, v_head_dim: 128,
    max_position_embeddings: 131072}
  Slides: if(hybrid_layer_pattern, hybrid_layer_pattern[i], i and is_local(6))
  Heads: if(IsSliding, swa_num_attention_heads) ?? num_attention_heads
  KvHeads: if(IsSliding, swa_num_key_value_heads ?? 2 * num_key_value_heads, num_key_value_heads)
  HeadDim: if(IsSliding, swa_head_dim) ?? head_dim
  ValueDim: if(IsSliding, swa_v_head_dim) ?? v_head_dim
  SparseByDefault: moe_layer_freq[i] ?? i
  ignores: attention_chunk_size

minimax_m2:
  like: [.decoder, .wide_qk_norm, .all_experts]
  defaults: {num_hidden_layers: 62, hidden_size: 3072, vocab_size: 200064, num_attention_heads: 48,
    num_key_value_heads: 8, head_dim: 128, intermediate_size: 1536, num_experts: 256,
    num_experts_per_tok: 8, max_position_embeddings: 196608}
  DraftLayers: if(use_mtp, num_mtp_modules)
  Refusal: if(0 in attn_type_list, 'attn_type_list marks layers as linear, which minimax_m2 has none
    of; try --as minimax')

minimax_m3_vl_text:
  like: [.decoder, .qk_norm, .moe]
  defaults: {num_hidden_layers: 60, hidden_size: 6144, vocab_size: 200064, num_attention_heads: 64,
    num_key_value_heads: 4, head_dim: 128, dense_intermediate_size: 12288, num_experts: 128,
    num_experts_per_tok: 4, intermediate_size: 3072, shared_intermediate_size: 3072,
    index_head_dim: 128, index_n_heads: 4, index_topk_blocks: 16, index_block_size: 128,
    max_position_embeddings: 524288}
  Slides: false
  SparseByDefault: moe_layer_freq[i] ?? true
  DenseWidth: dense_intermediate_size
  ExpertWidth: intermediate_size
  SharedWidth: shared_intermediate_size
  Indexes: if(layer_types, Type == 'minimax_m3_sparse',
    sparse_attention_config.sparse_attention_freq[i])
  IndexerWidth: if(Indexes, count(sparse_attention_config.sparse_index_dim ?? index_head_dim))
  IndexerWeights: Hidden * IndexerWidth * (1 + (sparse_attention_config.sparse_num_index_heads ??
    index_n_heads))
  SelectedTokens: if(Indexes, (sparse_attention_config.sparse_topk_blocks ?? index_topk_blocks) *
    (sparse_attention_config.sparse_block_size ?? index_block_size))
  DraftLayers: num_mtp_modules

solar_open:
  like: [.decoder, .moe]
  defaults: {num_hidden_layers: 48, hidden_size: 4096, vocab_size: 196608, num_attention_heads: 64,
    num_key_value_heads: 8, head_dim: 128, num_experts: 128, num_experts_per_tok: 8,
    moe_intermediate_size: 1280, n_shared_experts: 1, max_position_embeddings: 131072}
  Sparse: true

step3p5:
  like: [.decoder, .qk_norm, .moe]
  defaults: {num_hidden_layers: 45, hidden_size: 4096, vocab_size: 128815, num_attention_heads: 64,
    num_key_value_heads: 8, head_dim: 128, intermediate_size: 11264, n_routed_experts: 288,
    num_experts_per_tok: 8, moe_intermediate_size: 1280, share_expert_dim: 1280,
    max_position_embeddings: 128000}
  Slides: false
  Heads: if(IsSliding and not per_layer_config, num_sliding_attention_heads ??
    attention_other_setting.num_attention_heads) ?? num_attention_heads
  KvHeads: num_attention_groups ?? num_key_value_heads
  GateWidth: Heads
  Experts: moe_num_experts ?? n_routed_experts
  ActiveExperts: moe_top_k ?? num_experts_per_tok
  SharedWidth: share_expert_dims ?? share_expert_dim
  SparseByDefault: not IsDraft and if(moe_layers_enum != null, i in moe_layers_enum, i >= 3)

# Queries and keys pass through two convolutions, and half of each value comes a token late.
zaya:
  like: [.decoder, .moe]
  defaults: {num_hidden_layers: 40, hidden_size: 2048, vocab_size: 262272,
    tie_word_embeddings: true, num_attention_heads: 8, num_key_value_heads: 2, head_dim: 128,
    num_experts: 16, num_experts_per_tok: 1, moe_intermediate_size: 2048, cca_time0: 2,
    cca_time1: 2, router_hidden_size: 256, max_position_embeddings: 131072}
  Slides: false
  Sparse: true
  StateKind: ('convolution')
  Recurs: true
  StateElements: KvHeads * HeadDim // 2
  ConvChannels: (Heads + KvHeads) * HeadDim
  ConvKernel: cca_time0 + cca_time1 - 1
  LayerExtras: ConvChannels * HeadDim * cca_time1 + router_hidden_size * (Hidden + 2 *
    router_hidden_size)

# DeepSeek, and other models with latent attention.

# DeepSeek-VL2's smallest model has this type and plain attention.
deepseek_v2:
  like: [.decoder, .moe, .mla]
  defaults: {num_hidden_layers: 32, hidden_size: 4096, vocab_size: 102400, num_attention_heads: 32,
    qk_nope_head_dim: 128, intermediate_size: 11008, num_experts: 64, moe_intermediate_size: 1407,
    n_shared_experts: 2, first_k_dense_replace: 0, kv_lora_rank: 512, qk_rope_head_dim: 64,
    q_lora_rank: 1536, v_head_dim: 128, max_position_embeddings: 2048}
  Latent: use_mla != false
  HeadDim: if(Latent, qk_nope_head_dim, Hidden / Heads)
  ValueDim: if(Latent, v_head_dim)
  ActiveExperts: num_experts_per_tok ?? 6

deepseek_v3:
  like: [.decoder, .moe, .mla]
  defaults: {num_hidden_layers: 61, hidden_size: 7168, vocab_size: 129280, num_attention_heads: 128,
    num_key_value_heads: 128, qk_nope_head_dim: 128, intermediate_size: 18432, num_experts: 256,
    num_experts_per_tok: 8, moe_intermediate_size: 2048, n_shared_experts: 1,
    first_k_dense_replace: 3, kv_lora_rank: 512, qk_rope_head_dim: 64, q_lora_rank: 1536,
    v_head_dim: 128, max_position_embeddings: 4096}

kimi_k2:
  like: deepseek_v3

deepseek_v32:
  like: [.decoder, .moe, .mla, .indexer]
  defaults: {num_hidden_layers: 61, hidden_size: 7168, vocab_size: 129280, num_attention_heads: 128,
    num_key_value_heads: 128, qk_nope_head_dim: 128, intermediate_size: 18432, num_experts: 256,
    num_experts_per_tok: 8, moe_intermediate_size: 2048, n_shared_experts: 1,
    first_k_dense_replace: 3, kv_lora_rank: 512, qk_rope_head_dim: 64, q_lora_rank: 1536,
    v_head_dim: 128, index_head_dim: 128, index_n_heads: 64, index_topk: 2048,
    max_position_embeddings: 163840}

# Every layer has a window whose one vector is both K and V, and most add compressed entries.
.deepseek_v4:
  like: [.decoder, .moe]
  Type: ('sliding_attention')
  Latent: true
  RopeDim: qk_rope_head_dim ?? 64
  LatentRank: head_dim - RopeDim
  HeadDim: LatentRank
  ValueDim: head_dim
  QueryRank: q_lora_rank
  ExpansionWeights: 0
  OutputWeights: o_lora_rank * (Heads * head_dim + o_groups * Hidden)
  Sparse: true
  LayerExtras: 2 * (2 + hc_mult) * hc_mult * hc_mult * Hidden
  CompressedTokens: Ratio
  CompressedWidth: if(Compresses, head_dim)
  IndexerTokens: Ratio
  IndexerWidth: if(Indexes, count(index_head_dim))
  IndexerBytes: index_head_dim + 4
  IndexerWeights: index_n_heads * (index_head_dim * QueryRank + Hidden)
  StateKind: ('compressor')
  StateDtype: ('float32')

# Layers with an indexer compress overlapping groups, so their compressors hold two series.
deepseek_v4:
  like: .deepseek_v4
  defaults: {num_hidden_layers: 43, hidden_size: 4096, vocab_size: 129280, num_attention_heads: 64,
    num_key_value_heads: 1, sliding_window: 128, num_experts: 256, num_experts_per_tok: 6,
    moe_intermediate_size: 2048, n_shared_experts: 1, head_dim: 512, q_lora_rank: 1024,
    o_lora_rank: 1024, o_groups: 8, hc_mult: 4, index_head_dim: 128, index_n_heads: 64,
    max_position_embeddings: 1048576}
  Light: compress_rate_csa ?? compress_rates.compressed_sparse_attention ?? 4
  Heavy: compress_rate_hca ?? compress_rates.heavily_compressed_attention ?? 128
  Label: layer_types[i] ?? if(i >= 2 and i % 2 == 1, 'compressed_sparse_attention',
    'heavily_compressed_attention')
  Ratio: if(IsDraft, 0, compress_ratios and not layer_types, compress_ratios[i], Label ==
    'sliding_attention', 0, Label == 'compressed_sparse_attention', Light, Label ==
    'heavily_compressed_attention', Heavy, Label)
  Compresses: Ratio >= 2
  Indexes: Ratio == Light
  Series: if(Indexes, 2, 1)
  EntryWidth: head_dim + (IndexerWidth ?? 0)
  CompressorWeights: 2 * Series * EntryWidth * Hidden
  Recurs: Compresses
  StateElements: 2 * Series * Series * Ratio * EntryWidth

deepseek_ref:
  like: deepseek_v4

deepseek_v41_text:
  like: .deepseek_v4
  Ratio: compress_ratios[i]
  Compresses: not IsDraft and count(len(kv_source_layer_ids)) and i in kv_source_layer_ids
  Indexes: Compresses
  CompressorWeights: (2 * head_dim + index_head_dim) * Hidden
  Recurs: Compresses and Ratio >= 2
  StateElements: 16 * head_dim
  Tables: if(engram_layer_ids, len(engram_layer_ids) * engram_num_embeddings[0] * engram_head_dim)
  Note: if(engram_layer_ids, 'The weights count the n-gram tables at 16 bits; checkpoints hold them
    in fewer, and vLLM keeps them in host memory.')

deepseek_ocr2_text:
  like: [.decoder, .moe]
  defaults: {num_hidden_layers: 32, hidden_size: 4096, vocab_size: 102400, num_attention_heads: 32,
    intermediate_size: 11008, num_experts: 64, moe_intermediate_size: 1407, n_shared_experts: 2,
    max_position_embeddings: 2048}
  ActiveExperts: num_experts_per_tok ?? 6
  ignores: [kv_lora_rank, v_head_dim]

minicpm3:
  like: [.decoder, .mla]
  defaults: {num_hidden_layers: 62, hidden_size: 2560, vocab_size: 73448, tie_word_embeddings: true,
    num_attention_heads: 40, num_key_value_heads: 40, qk_nope_head_dim: 64, intermediate_size: 6400,
    kv_lora_rank: 256, qk_rope_head_dim: 32, q_lora_rank: 768, max_position_embeddings: 32768}
  ValueDim: v_head_dim ?? Hidden / Heads

youtu:
  like: [.decoder, .mla]
  defaults: {num_hidden_layers: 32, hidden_size: 2048, vocab_size: 128256,
    tie_word_embeddings: true, num_attention_heads: 16, num_key_value_heads: 16,
    qk_nope_head_dim: 128, intermediate_size: 6144, kv_lora_rank: 512, qk_rope_head_dim: 64,
    q_lora_rank: 1536, v_head_dim: 128, max_position_embeddings: 131072}

axk1:
  like: [.decoder, .moe, .mla]
  defaults: {num_hidden_layers: 61, hidden_size: 7168, vocab_size: 163840, num_attention_heads: 64,
    num_key_value_heads: 64, qk_nope_head_dim: 128, intermediate_size: 18432, num_experts: 192,
    num_experts_per_tok: 8, moe_intermediate_size: 2048, n_shared_experts: 1,
    first_k_dense_replace: 1, kv_lora_rank: 512, qk_rope_head_dim: 64, q_lora_rank: 1536,
    v_head_dim: 128, max_position_embeddings: 32768}

axk2:
  like: [.decoder, .moe, .mla, .indexer]
  defaults: {num_hidden_layers: 48, hidden_size: 2048, vocab_size: 163840, num_attention_heads: 32,
    num_key_value_heads: 32, qk_nope_head_dim: 64, intermediate_size: 5120, num_experts: 128,
    num_experts_per_tok: 8, moe_intermediate_size: 512, n_shared_experts: 1, kv_lora_rank: 128,
    qk_rope_head_dim: 32, q_lora_rank: 384, v_head_dim: 64, index_head_dim: 128, index_n_heads: 16,
    index_topk: 2048, max_position_embeddings: 131072, first_k_dense_replace: 1}
  QueryWeights: 2 * QueryRank * Heads * (HeadDim + RopeDim + ValueDim)

hy_v4:
  like: [.decoder, .moe, .mla, .indexer]
  defaults: {num_hidden_layers: 34, hidden_size: 2816, vocab_size: 120832, num_attention_heads: 32,
    num_key_value_heads: 32, qk_nope_head_dim: 192, intermediate_size: 6912, num_experts: 256,
    num_experts_per_tok: 8, moe_intermediate_size: 768, n_shared_experts: 1, kv_lora_rank: 512,
    qk_rope_head_dim: 64, q_lora_rank: 1536, v_head_dim: 256, index_head_dim: 128,
    index_n_heads: 16, index_topk: 2048, hc_mult: 4, max_position_embeddings: 262144,
    first_k_dense_replace: 1}
  Indexes: if(indexer_types, indexer_types[i] == 'full', i == 0 or i % 4 == 1)
  GateWidth: Heads * ValueDim
  LayerExtras: 4 * hc_mult * hc_mult * Hidden

# Each of its layers has two attention blocks and two MLPs, and so is two layers here.
longcat_flash:
  like: [.decoder, .moe, .mla]
  defaults: {num_layers: 28, hidden_size: 6144, vocab_size: 131072, num_attention_heads: 64,
    qk_nope_head_dim: 128, ffn_hidden_size: 12288, num_experts: 512, moe_topk: 12,
    expert_ffn_hidden_size: 2048, kv_lora_rank: 512, qk_rope_head_dim: 64, q_lora_rank: 1536,
    v_head_dim: 128, max_position_embeddings: 131072}
  Layers: 2 * num_layers
  Sparse: i % 2 == 0 and not IsDraft
  DenseWidth: ffn_hidden_size
  SharedWidth: ffn_hidden_size
  SharedIsDense: true
  ExpertWidth: expert_ffn_hidden_size
  ActiveExperts: moe_topk
  Tables: (ngram_vocab_size_ratio ?? 0) * Vocabulary * Hidden

# The lists of layers count from 1. Kimi K3.1 adds an indexer to those in dsa_config.
kimi_linear:
  like: [.decoder, .moe, .mla, .kimi_delta]
  defaults: {num_hidden_layers: 27, hidden_size: 2304, vocab_size: 163840, num_attention_heads: 32,
    num_key_value_heads: 32, qk_nope_head_dim: 128, intermediate_size: 9216, num_experts: 256,
    num_experts_per_tok: 8, moe_intermediate_size: 1024, n_shared_experts: 1, kv_lora_rank: 512,
    qk_rope_head_dim: 64, v_head_dim: 128, linear_num_heads: 32, linear_head_dim: 128,
    linear_conv_kernel_dim: 4, max_position_embeddings: 1048576, first_k_dense_replace: 1}
  Attends: if(linear_attn_config.kda_layers, not i + 1 in linear_attn_config.kda_layers, i and i % 4
    == 0)
  ActiveExperts: num_experts_per_token ?? num_experts_per_tok
  ExpertInputs: routed_expert_hidden_size
  GateWidth: if(mla_use_output_gate, Heads * ValueDim)
  Indexes: i + 1 in (dsa_config.dsa_layers ?? dsa_config.layers)
  IndexerWidth: if(Indexes, count(dsa_config.index_head_dim ?? 64))
  IndexerBytes: IndexerWidth + 4
  IndexerWeights: (dsa_config.index_num_heads ?? 16) * (IndexerWidth * (QueryRank ?? Hidden) +
    Hidden) + IndexerWidth * Hidden
  SelectedTokens: if(Indexes, dsa_config.index_topk ?? 2048)
  Refusal: if((dsa_config.index_topk_freq ?? 1) != 1 or not dsa_config and (index_head_dim or
    'deepseek_sparse_attention' in layer_types), 'kvplan reads its indexers from dsa_config, with
    one in each listed layer')

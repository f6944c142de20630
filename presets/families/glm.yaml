# Zhipu's GLM.

glm:
  like: .decoder
  defaults: {num_hidden_layers: 40, hidden_size: 4096, vocab_size: 151552, num_attention_heads: 32,
    num_key_value_heads: 2, head_dim: 128, intermediate_size: 13696, attention_bias: true,
    max_position_embeddings: 131072}
  OutputBias: false

glm4:
  like: glm
  Norms: 4

glm4_moe:
  like: [.decoder, .moe]
  defaults: {num_hidden_layers: 46, hidden_size: 4096, vocab_size: 151552, num_attention_heads: 96,
    num_key_value_heads: 8, intermediate_size: 10944, num_experts: 128, num_experts_per_tok: 8,
    moe_intermediate_size: 1408, n_shared_experts: 1, first_k_dense_replace: 1,
    max_position_embeddings: 131072}
  HeadDim: head_dim ?? Hidden // Heads
  OutputBias: false
  AttentionExtras: if(use_qk_norm, 2 * HeadDim)

glm4_moe_lite:
  like: [.decoder, .moe, .mla]
  defaults: {num_hidden_layers: 47, hidden_size: 2048, vocab_size: 154880, num_attention_heads: 20,
    num_key_value_heads: 20, qk_nope_head_dim: 192, intermediate_size: 10240, num_experts: 64,
    num_experts_per_tok: 4, moe_intermediate_size: 1536, n_shared_experts: 1, kv_lora_rank: 512,
    qk_rope_head_dim: 64, q_lora_rank: 768, v_head_dim: 256, max_position_embeddings: 202752,
    first_k_dense_replace: 1}

# Layers marked "shared" reuse an earlier indexer's choice.
.shared_indexer:
  like: .indexer
  Indexes: IsDraft or if(indexer_types, indexer_types[i] == 'full', index_topk_pattern,
    index_topk_pattern[i] in ['F', 'full'], max(i + 1 - (index_skip_topk_offset ?? 2), 0) %
    (index_topk_freq or 1) == 0)

glm_moe_dsa:
  like: [.decoder, .moe, .mla, .shared_indexer]
  defaults: {num_hidden_layers: 78, hidden_size: 6144, vocab_size: 154880, num_attention_heads: 64,
    num_key_value_heads: 64, qk_nope_head_dim: 192, intermediate_size: 12288, num_experts: 256,
    num_experts_per_tok: 8, moe_intermediate_size: 2048, n_shared_experts: 1,
    first_k_dense_replace: 3, kv_lora_rank: 512, qk_rope_head_dim: 64, q_lora_rank: 2048,
    v_head_dim: 256, index_head_dim: 128, index_n_heads: 32, index_topk: 2048,
    max_position_embeddings: 202752}

# The lists of layers count from 0.
glm5_next_text:
  like: [.decoder, .moe, .mla, .shared_indexer, .kimi_delta]
  defaults: {num_hidden_layers: 45, hidden_size: 4096, vocab_size: 154880, num_attention_heads: 64,
    num_key_value_heads: 64, qk_nope_head_dim: 256, intermediate_size: 12288, num_experts: 288,
    num_experts_per_tok: 8, moe_intermediate_size: 2048, n_shared_experts: 1, kv_lora_rank: 512,
    qk_rope_head_dim: 0, q_lora_rank: 1536, v_head_dim: 256, index_head_dim: 128, index_n_heads: 32,
    index_topk: 2048, linear_num_heads: 64, linear_head_dim: 128, linear_conv_kernel_dim: 4,
    index_kpool: 16, hc_mult: 4, max_position_embeddings: 1048576, first_k_dense_replace: 3}
  Attends: if(linear_attn_config.kda_layers, not i in linear_attn_config.kda_layers, i % 4 == 3)
  IndexerTokens: count(index_kpool)
  LayerExtras: 2 * (2 + hc_mult) * hc_mult * hc_mult * Hidden

glm4v_text:
  like: [.decoder, .qkv_bias]
  defaults: {num_hidden_layers: 40, hidden_size: 4096, vocab_size: 151552, num_attention_heads: 32,
    num_key_value_heads: 2, intermediate_size: 13696, max_position_embeddings: 32768}
  HeadDim: Hidden / Heads
  Norms: 4

glm4v_moe_text:
  like: glm4_moe
  defaults: {vocab_size: 151424, attention_bias: true, max_position_embeddings: 65536}

glm_ocr_text:
  like: .decoder
  defaults: {num_hidden_layers: 16, hidden_size: 1024, vocab_size: 59392, num_attention_heads: 16,
    num_key_value_heads: 8, intermediate_size: 4096, max_position_embeddings: 131072}
  Norms: 4

# Alibaba's Qwen, and models that took its form.

.qwen_window:
  Slides: use_sliding_window and Window != null and i >= max_window_layers

.qwen_moe:
  like: .moe
  Sparse: Experts and not i in mlp_only_layers and not is_local(decoder_sparse_step ?? 1)
  SharedWidth: shared_expert_intermediate_size
  RouterExtras: if(SharedWidth, Hidden)

.qwen_hybrid:
  like: [.decoder, .qk_norm, .gated_delta]
  Attends: not is_local(full_attention_interval ?? 4)
  QueryWeights: 2 * Heads * HeadDim * Hidden
  DraftLayers: mtp_num_hidden_layers ?? num_nextn_predict_layers

qwen2:
  like: [.decoder, .qkv_bias, .qwen_window]
  defaults: {num_hidden_layers: 32, hidden_size: 4096, vocab_size: 151936, num_attention_heads: 32,
    num_key_value_heads: 32, sliding_window: 4096, use_sliding_window: false, max_window_layers: 28,
    intermediate_size: 22016, max_position_embeddings: 32768}

qwen2_moe:
  like: [.decoder, .qwen_moe]
  defaults: {num_hidden_layers: 24, hidden_size: 2048, vocab_size: 151936, num_attention_heads: 16,
    num_key_value_heads: 16, sliding_window: 4096, use_sliding_window: false, max_window_layers: 28,
    intermediate_size: 5632, qkv_bias: true, num_experts: 60, num_experts_per_tok: 4,
    moe_intermediate_size: 1408, shared_expert_intermediate_size: 5632, decoder_sparse_step: 1,
    max_position_embeddings: 32768}
  QkvBias: qkv_bias
  Slides: use_sliding_window and i % 2 == 0 and i < max_window_layers

qwen3:
  like: [.decoder, .qk_norm, .qwen_window]
  defaults: {num_hidden_layers: 32, hidden_size: 4096, vocab_size: 151936, num_attention_heads: 32,
    num_key_value_heads: 32, head_dim: 128, sliding_window: 4096, use_sliding_window: false,
    max_window_layers: 28, intermediate_size: 22016, max_position_embeddings: 32768}

qwen3_moe:
  like: [.decoder, .qk_norm, .qwen_moe]
  defaults: {num_hidden_layers: 24, hidden_size: 2048, vocab_size: 151936, num_attention_heads: 32,
    num_key_value_heads: 4, sliding_window: 4096, use_sliding_window: false,
    intermediate_size: 6144, num_experts: 128, num_experts_per_tok: 8, moe_intermediate_size: 768,
    decoder_sparse_step: 1, max_position_embeddings: 32768}
  Slides: use_sliding_window and Window != null
  SharedWidth: null

qwen3_next:
  like: [.qwen_moe, .qwen_hybrid]
  defaults: {num_experts: 512, num_experts_per_tok: 10, moe_intermediate_size: 512,
    shared_expert_intermediate_size: 512, decoder_sparse_step: 1, num_hidden_layers: 48,
    hidden_size: 2048, vocab_size: 151936, num_attention_heads: 16, num_key_value_heads: 2,
    head_dim: 256, intermediate_size: 5632, linear_num_key_heads: 16, linear_key_head_dim: 128,
    linear_num_value_heads: 32, linear_value_head_dim: 128, linear_conv_kernel_dim: 4,
    max_position_embeddings: 32768}

qwen3_5_text:
  like: .qwen_hybrid
  defaults: {num_hidden_layers: 32, hidden_size: 4096, vocab_size: 248320, num_attention_heads: 16,
    num_key_value_heads: 4, head_dim: 256, intermediate_size: 12288, linear_num_key_heads: 16,
    linear_key_head_dim: 128, linear_num_value_heads: 32, linear_value_head_dim: 128,
    linear_conv_kernel_dim: 4, max_position_embeddings: 32768}

qwen3_5_moe_text:
  like: [.qwen_moe, .qwen_hybrid]
  defaults: {num_experts: 256, num_experts_per_tok: 8, moe_intermediate_size: 512,
    shared_expert_intermediate_size: 512, num_hidden_layers: 40, hidden_size: 2048,
    vocab_size: 248320, num_attention_heads: 16, num_key_value_heads: 2, head_dim: 256,
    linear_num_key_heads: 16, linear_key_head_dim: 128, linear_num_value_heads: 32,
    linear_value_head_dim: 128, linear_conv_kernel_dim: 4, max_position_embeddings: 32768}

# Its attention layers are labelled full_attention, though each has an indexer.
qwen4_exp_text:
  like: [.qwen_moe, .qwen_hybrid]
  defaults: {num_experts: 512, num_experts_per_tok: 10, moe_intermediate_size: 512,
    shared_expert_intermediate_size: 512, num_hidden_layers: 40, hidden_size: 2048,
    vocab_size: 248320, num_attention_heads: 16, num_key_value_heads: 2, head_dim: 256,
    linear_num_key_heads: 16, linear_key_head_dim: 128, linear_num_value_heads: 32,
    linear_value_head_dim: 128, linear_conv_kernel_dim: 4, hc_count: 4, ple_conv_kernel_size: 4,
    ngram_size: 3, ngram_vocab_size_base: 20000000, hc_lowrank: 320, max_position_embeddings: 32768}
  IndexerWidth: count(indexer_head_dim)
  IndexerTokens: count(indexer_compress_ratio)
  IndexerWeights: Hidden * (indexer_n_heads + indexer_kv_heads) * indexer_head_dim
  SelectedTokens: indexer_budget
  ignores: indexer_kv_heads
  Streams: count(hc_count) * Hidden
  HasNgrams: i + 1 in ple_layer_ids and not IsDraft
  NgramWidth: ple_embed_dim ?? Hidden
  SideConvChannels: if(HasNgrams, Streams)
  SideConvTaps: (ple_conv_kernel_size - 1) * ngram_size
  Tables: len(ple_layer_ids) * ngram_vocab_size_base * NgramWidth
  Norms: 0
  LayerExtras: 2 * Streams * (1 + 2 * hc_lowrank + hc_count) + if(HasNgrams, NgramWidth * (Streams +
    Hidden), 0)
  OuterExtras: 2 * Streams * hc_lowrank

qwen2_vl_text:
  like: [.decoder, .qkv_bias, .qwen_window]
  defaults: {num_hidden_layers: 80, hidden_size: 8192, vocab_size: 152064, num_attention_heads: 64,
    num_key_value_heads: 8, sliding_window: 4096, use_sliding_window: false, max_window_layers: 80,
    intermediate_size: 29568, max_position_embeddings: 32768}
  HeadDim: Hidden / Heads

qwen2_5_vl_text:
  like: qwen2_vl_text

qwen2_5_omni_text:
  like: [.decoder, .qkv_bias, .qwen_window]
  defaults: {num_hidden_layers: 28, hidden_size: 3584, vocab_size: 152064,
    tie_word_embeddings: true, num_attention_heads: 28, num_key_value_heads: 4,
    sliding_window: 32768, use_sliding_window: false, max_window_layers: 28,
    intermediate_size: 18944, max_position_embeddings: 32768}

qwen3_vl_text:
  like: [.decoder, .qk_norm]
  defaults: {num_hidden_layers: 32, hidden_size: 4096, vocab_size: 151936, num_attention_heads: 32,
    num_key_value_heads: 32, head_dim: 128, intermediate_size: 22016,
    max_position_embeddings: 128000}

qwen3_vl_moe_text:
  like: qwen3_moe
  defaults: {tie_word_embeddings: false, num_attention_heads: 16, num_key_value_heads: 16,
    sliding_window: null, use_sliding_window: null, intermediate_size: 5632, num_experts: 60,
    num_experts_per_tok: 4, moe_intermediate_size: 1408, max_position_embeddings: 128000}

qwen3_omni_moe_text:
  like: qwen3_moe
  defaults: {num_hidden_layers: 28, vocab_size: 3584, num_attention_heads: 28, sliding_window: null,
    use_sliding_window: null, intermediate_size: 18944}
  Slides: Window != null and use_sliding_window != false

mellum:
  like: [.decoder, .qk_norm, .moe]
  defaults: {num_hidden_layers: 28, hidden_size: 2304, vocab_size: 98304, num_attention_heads: 32,
    num_key_value_heads: 4, head_dim: 128, sliding_window: 1024, intermediate_size: 7168,
    num_experts: 64, num_experts_per_tok: 8, moe_intermediate_size: 896,
    max_position_embeddings: 131072}
  Slides: false

# Models in the form of GPT-2.

.gpt:
  like: .classic
  Layers: num_hidden_layers ?? n_layer
  Hidden: hidden_size ?? n_embd
  Heads: num_attention_heads ?? n_head
  DenseWidth: n_inner ?? 4 * Hidden

gpt2:
  like: .gpt
  defaults: {n_layer: 12, n_embd: 768, vocab_size: 50257, tie_word_embeddings: true, n_head: 12,
    n_positions: 1024}
  Tables: n_positions * Hidden

gpt-sw3:
  like: gpt2

gpt_bigcode:
  like: gpt2
  defaults: {multi_query: true}
  KvHeads: if(multi_query, 1, Heads)

gptj:
  like: .gpt
  defaults: {n_layer: 28, n_embd: 4096, vocab_size: 50400, n_head: 16, n_positions: 2048}
  QkvBias: false
  OutputBias: false
  Norms: 1
  OuterExtras: Vocabulary

codegen:
  like: gptj

ctrl:
  like: .gpt
  defaults: {n_layer: 48, n_embd: 1280, vocab_size: 246534, tie_word_embeddings: true, n_head: 16,
    dff: 8192, n_positions: 256}
  DenseWidth: dff
  OuterExtras: Vocabulary

bloom:
  like: .gpt
  defaults: {n_layer: 2, hidden_size: 64, vocab_size: 250880, tie_word_embeddings: true, n_head: 8}
  Hidden: n_embed ?? hidden_size
  OuterExtras: 2 * Hidden

# Its local layers differ by their mask alone; an engine need keep no more than the window.
gpt_neo:
  like: .classic
  defaults: {num_layers: 24, hidden_size: 2048, vocab_size: 50257, tie_word_embeddings: true,
    num_heads: 16, window_size: 256, max_position_embeddings: 2048}
  Layers: num_hidden_layers ?? num_layers
  Heads: num_attention_heads ?? num_heads
  Cycle: attention_types[0][0] ?? ['global', 'local']
  Slides: (attention_layers[i] ?? Cycle[i % len(Cycle)]) == 'local'
  Window: window_size
  DenseWidth: intermediate_size ?? 4 * Hidden
  QkvBias: false
  Tables: max_position_embeddings * Hidden
  Refusal: if(not attention_layers and len(attention_types) >= 2, 'attention_types has several runs;
    list each layer under attention_layers')

gpt_neox:
  like: .classic
  defaults: {num_hidden_layers: 44, hidden_size: 6144, vocab_size: 50432, num_attention_heads: 64,
    intermediate_size: 24576, attention_bias: true, max_position_embeddings: 2048}
  QkvBias: attention_bias
  OutputBias: attention_bias

gpt_neox_japanese:
  like: .classic
  defaults: {num_hidden_layers: 32, hidden_size: 2560, vocab_size: 32000, tie_word_embeddings: true,
    num_attention_heads: 32, intermediate_multiple_size: 4, max_position_embeddings: 2048}
  DenseWidth: intermediate_multiple_size * Hidden
  QkvBias: false
  OutputBias: false
  MlpBias: false

opt:
  like: .classic
  defaults: {num_hidden_layers: 12, hidden_size: 768, vocab_size: 50272, tie_word_embeddings: true,
    num_attention_heads: 12, ffn_dim: 3072, max_position_embeddings: 2048}
  DenseWidth: ffn_dim
  EmbeddingWidth: word_embed_proj_dim ?? Hidden
  Tables: (max_position_embeddings + 2) * Hidden
  OuterExtras: if(EmbeddingWidth != Hidden, 2 * EmbeddingWidth * Hidden)

biogpt:
  like: .classic
  defaults: {num_hidden_layers: 24, hidden_size: 1024, vocab_size: 42384, tie_word_embeddings: true,
    num_attention_heads: 16, intermediate_size: 4096, max_position_embeddings: 1024}
  Tables: (max_position_embeddings + 2) * Hidden

xglm:
  like: .classic
  defaults: {num_layers: 24, d_model: 1024, vocab_size: 256008, tie_word_embeddings: true,
    attention_heads: 16, ffn_dim: 4096, max_position_embeddings: 2048}
  Layers: num_hidden_layers ?? num_layers
  Hidden: hidden_size ?? d_model
  Heads: num_attention_heads ?? attention_heads
  DenseWidth: ffn_dim

persimmon:
  like: .classic
  defaults: {num_hidden_layers: 36, hidden_size: 4096, vocab_size: 262144, num_attention_heads: 64,
    intermediate_size: 16384, qk_layernorm: true, max_position_embeddings: 16384}
  AttentionExtras: if(qk_layernorm, 4 * HeadDim)

falcon:
  like: .gpt
  defaults: {num_hidden_layers: 32, hidden_size: 4544, vocab_size: 65024, tie_word_embeddings: true,
    num_attention_heads: 71, multi_query: true, parallel_attn: true, max_position_embeddings: 2048}
  Layers: n_layer ?? num_hidden_layers
  Hidden: n_embed ?? hidden_size
  Heads: n_head ?? num_attention_heads
  KvHeads: if(new_decoder_architecture, num_kv_heads ?? Heads, multi_query, 1, Heads)
  DenseWidth: ffn_hidden_size ?? 4 * Hidden
  QkvBias: bias
  OutputBias: bias
  MlpBias: bias
  Norms: if(not parallel_attn, 2, num_ln_in_parallel_attn ?? if(new_decoder_architecture, 2, 1))

mpt:
  like: .decoder
  defaults: {n_layers: 24, d_model: 2048, vocab_size: 50368, tie_word_embeddings: true, n_heads: 16,
    expansion_ratio: 4, max_seq_len: 2048}
  Layers: num_hidden_layers ?? n_layers
  Hidden: hidden_size ?? d_model
  Heads: num_attention_heads ?? n_heads
  KvHeads: if(attn_config.attn_type == 'multiquery_attention', 1, attn_config.kv_n_heads ?? Heads)
  Window: attn_config.sliding_window_size
  Slides: (Window ?? 0) >= 1
  DenseWidth: expansion_ratio * Hidden // 1
  Gated: false
  Refusal: if(block_overrides, 'block_overrides changes its layers in ways that kvplan does not
    read')

kosmos_2_text_model:
  like: .classic
  defaults: {layers: 24, embed_dim: 2048, vocab_size: 65037, tie_word_embeddings: true,
    attention_heads: 32, ffn_dim: 8192, max_position_embeddings: 2048}
  Layers: layers
  Hidden: embed_dim
  Heads: attention_heads
  DenseWidth: ffn_dim

kosmos_2_5_text_model:
  like: kosmos_2_text_model
  defaults: {embed_dim: 1536, vocab_size: 108481, attention_heads: 16, ffn_dim: 6144,
    max_position_embeddings: 4096}

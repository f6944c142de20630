# Dense models in Llama's form, and Meta's later ones.

llama:
  like: .decoder
  defaults: {num_hidden_layers: 32, hidden_size: 4096, vocab_size: 32000, num_attention_heads: 32,
    intermediate_size: 11008, max_position_embeddings: 2048}

mistral:
  like: .decoder
  defaults: {num_hidden_layers: 32, hidden_size: 4096, vocab_size: 32000, num_attention_heads: 32,
    num_key_value_heads: 8, sliding_window: 4096, intermediate_size: 14336,
    max_position_embeddings: 131072}

ministral:
  like: .decoder
  defaults: {num_hidden_layers: 32, hidden_size: 4096, vocab_size: 32000, num_attention_heads: 32,
    num_key_value_heads: 8, sliding_window: 4096, intermediate_size: 14336,
    max_position_embeddings: 131072}

ministral3:
  like: .decoder
  defaults: {num_hidden_layers: 34, hidden_size: 4096, vocab_size: 131072, num_attention_heads: 32,
    num_key_value_heads: 8, head_dim: 128, intermediate_size: 14336,
    max_position_embeddings: 262144}

mixtral:
  like: [.decoder, .all_experts]
  defaults: {num_hidden_layers: 32, hidden_size: 4096, vocab_size: 32000, num_attention_heads: 32,
    num_key_value_heads: 8, intermediate_size: 14336, num_experts: 8, num_experts_per_tok: 2,
    max_position_embeddings: 131072}

mistral4:
  like: [.decoder, .moe, .mla]
  defaults: {num_hidden_layers: 36, hidden_size: 4096, vocab_size: 131072, num_attention_heads: 32,
    num_key_value_heads: 32, qk_nope_head_dim: 64, intermediate_size: 12288, num_experts: 128,
    num_experts_per_tok: 4, moe_intermediate_size: 2048, n_shared_experts: 1,
    first_k_dense_replace: 0, kv_lora_rank: 256, qk_rope_head_dim: 64, q_lora_rank: 1024,
    v_head_dim: 128, max_position_embeddings: 1048576}

# params.json, which some of Mistral's models ship in place of a config.json.
mistral_params:
  like: [.decoder, .mla]
  defaults: {max_position_embeddings: 128000}
  towers: {vision_encoder: pixtral}
  Layers: n_layers
  Hidden: dim
  Tied: tied_embeddings
  Heads: n_heads
  KvHeads: n_kv_heads
  Latent: qk_nope_head_dim
  HeadDim: qk_nope_head_dim ?? head_dim ?? Hidden / Heads
  Window: cycle(sliding_window)
  Slides: Window
  DenseWidth: hidden_dim
  Sparse: moe and i >= (moe.first_k_dense_replace ?? 0) and i % (moe.route_every_n ?? 1) == 0
  Experts: moe.num_experts
  ActiveExperts: moe.num_experts_per_tok
  ExpertWidth: moe.expert_hidden_dim ?? hidden_dim
  SharedWidth: ExpertWidth * (moe.num_shared_experts ?? 0)
  Sources: split(kv_sharing.source_layers_str)
  Caches: if(kv_sharing and Sources[i] != i, 0, 1)
  Indexers: split(dsa.sharing ?? dsa.index_sharing ?? 'full')
  Indexes: dsa and cycle(Indexers) == 'full'
  IndexerWidth: if(Indexes, count(dsa.head_dim ?? dsa.index_head_dim))
  IndexerBytes: IndexerWidth + 4
  IndexerWeights: (dsa.n_heads ?? dsa.index_n_heads) * (IndexerWidth * (QueryRank ?? Hidden) +
    Hidden) + IndexerWidth * Hidden
  SelectedTokens: dsa.topk ?? dsa.index_topk
  CacheDtype: if(dsa.fp8_kv_cache, 'fp8_ds_mla')
  ignores: [yarn, llama_4_scaling, nope, lerope, ssmax_scaling, softmax_tanh_gating, mtp]

voxtral_realtime_text:
  like: .decoder
  defaults: {num_hidden_layers: 32, hidden_size: 4096, vocab_size: 32000, num_attention_heads: 32,
    num_key_value_heads: 8, sliding_window: 4096, intermediate_size: 14336,
    max_position_embeddings: 131072}

llama4_text:
  like: [.decoder, .all_experts]
  defaults: {num_hidden_layers: 48, hidden_size: 5120, vocab_size: 202048, num_attention_heads: 40,
    num_key_value_heads: 8, head_dim: 128, intermediate_size_mlp: 16384, num_experts: 16,
    num_experts_per_tok: 1, intermediate_size: 8192, interleave_moe_layer_step: 1,
    attention_chunk_size: 8192, no_rope_layer_interval: 4, max_position_embeddings: 131072}
  Slides: false
  ChunkSize: attention_chunk_size
  Chunks: ChunkSize != null and if(no_rope_layers, no_rope_layers[i],
    is_local(no_rope_layer_interval))
  Sparse: Experts and if(moe_layers != null, i in moe_layers, not
    is_local(interleave_moe_layer_step))
  DenseWidth: intermediate_size_mlp
  SharedWidth: intermediate_size

mllama_text_model:
  like: .decoder
  defaults: {num_hidden_layers: 40, hidden_size: 4096, vocab_size: 128256, num_attention_heads: 32,
    num_key_value_heads: 8, intermediate_size: 14336, max_position_embeddings: 131072,
    cross_attention_layers: [3, 8, 13, 18, 23, 28, 33, 38]}
  Type: null
  Slides: false
  Attends: not i in cross_attention_layers
  MixerWeights: if(not IsAttention, 2 * Hidden * (Heads + KvHeads) * HeadDim)
  Tables: 8 * Hidden
  Note: ('The cross-attention layers cache images, which are not counted.')

cwm:
  like: .decoder
  defaults: {num_hidden_layers: 64, hidden_size: 6144, vocab_size: 128256, num_attention_heads: 48,
    num_key_value_heads: 8, head_dim: 128, sliding_window: 8192, intermediate_size: 21504,
    max_position_embeddings: 131072}
  Slides: i % 4 != 0

apertus:
  like: [.decoder, .qk_norm]
  defaults: {num_hidden_layers: 32, hidden_size: 4096, vocab_size: 131072, num_attention_heads: 32,
    intermediate_size: 14336, max_position_embeddings: 65536}
  Gated: false

arcee:
  like: .decoder
  defaults: {num_hidden_layers: 32, hidden_size: 2560, vocab_size: 32000, num_attention_heads: 32,
    intermediate_size: 18432, max_position_embeddings: 4096}
  Gated: false

bitnet:
  like: .decoder
  defaults: {num_hidden_layers: 30, hidden_size: 2560, vocab_size: 128256, num_attention_heads: 20,
    num_key_value_heads: 5, intermediate_size: 6912, max_position_embeddings: 2048}
  LayerExtras: Hidden + DenseWidth

diffllama:
  like: .decoder
  defaults: {num_hidden_layers: 16, hidden_size: 2048, vocab_size: 32000, num_attention_heads: 32,
    intermediate_size: 8192, max_position_embeddings: 2048}
  AttentionExtras: 4 * HeadDim

doge:
  like: [.decoder, .qk_norm]
  defaults: {num_hidden_layers: 32, hidden_size: 1024, vocab_size: 32768, num_attention_heads: 8,
    intermediate_size: 2048, num_experts: 16384, max_position_embeddings: 2048}
  Norms: 4
  LayerExtras: KvHeads * KvHeads * HeadDim + if(is_moe, 2 * num_experts * Hidden, 0)

helium:
  like: .decoder
  defaults: {num_hidden_layers: 24, hidden_size: 2560, vocab_size: 48000, num_attention_heads: 20,
    num_key_value_heads: 20, head_dim: 128, intermediate_size: 7040, max_position_embeddings: 4096}

hyperclovax:
  like: .decoder
  defaults: {num_hidden_layers: 32, hidden_size: 4096, vocab_size: 32000, num_attention_heads: 32,
    intermediate_size: 11008, use_post_norm: true, max_position_embeddings: 2048}
  Norms: if(use_post_norm, 4, 2)

jais2:
  like: .decoder
  defaults: {num_hidden_layers: 32, hidden_size: 3328, vocab_size: 150272, num_attention_heads: 26,
    intermediate_size: 26624, attention_bias: true, mlp_bias: true, max_position_embeddings: 8192}
  Gated: false
  NormVectors: 2

nanochat:
  like: .decoder
  defaults: {num_hidden_layers: 12, hidden_size: 768, vocab_size: 50304, num_attention_heads: 6,
    intermediate_size: 8192, max_position_embeddings: 2048}
  Gated: false
  NormVectors: 0

seed_oss:
  like: .decoder
  defaults: {num_hidden_layers: 64, hidden_size: 4096, vocab_size: 155136, num_attention_heads: 80,
    num_key_value_heads: 8, head_dim: 128, intermediate_size: 27648, attention_bias: true,
    max_position_embeddings: 524288}
  OutputBias: attention_out_bias

smollm3:
  like: .decoder
  defaults: {num_hidden_layers: 36, hidden_size: 2048, vocab_size: 128256,
    tie_word_embeddings: true, num_attention_heads: 16, num_key_value_heads: 4,
    use_sliding_window: false, no_rope_layer_interval: 4, intermediate_size: 11008,
    max_position_embeddings: 32768}
  Slides: use_sliding_window and Window != null and not if(no_rope_layers, no_rope_layers[i],
    is_local(no_rope_layer_interval))

stablelm:
  like: .decoder
  defaults: {num_hidden_layers: 32, hidden_size: 2560, vocab_size: 50304, num_attention_heads: 32,
    num_key_value_heads: 32, intermediate_size: 6912, max_position_embeddings: 4096}
  HeadDim: Hidden / Heads
  QkvBias: use_qkv_bias
  NormVectors: 2
  Norms: if(use_parallel_residual, 1, 2)

starcoder2:
  like: .decoder
  defaults: {num_hidden_layers: 30, hidden_size: 3072, vocab_size: 49152, tie_word_embeddings: true,
    num_attention_heads: 24, num_key_value_heads: 2, intermediate_size: 12288, use_bias: true,
    max_position_embeddings: 4096}
  QkvBias: use_bias
  OutputBias: use_bias
  MlpBias: use_bias
  Gated: false
  NormVectors: 2

phi:
  like: .classic
  defaults: {num_hidden_layers: 24, hidden_size: 2048, vocab_size: 51200, num_attention_heads: 32,
    intermediate_size: 8192, max_position_embeddings: 2048}
  KvHeads: num_key_value_heads ?? Heads
  HeadDim: head_dim ?? Hidden / Heads
  Norms: 1
  OuterExtras: Vocabulary

phi3:
  like: .decoder
  defaults: {num_hidden_layers: 32, hidden_size: 3072, vocab_size: 32064, num_attention_heads: 32,
    intermediate_size: 8192, max_position_embeddings: 4096}

phimoe:
  like: [.decoder, .all_experts]
  defaults: {num_hidden_layers: 32, hidden_size: 4096, vocab_size: 32064, num_attention_heads: 32,
    num_key_value_heads: 8, intermediate_size: 6400, num_experts: 16, num_experts_per_tok: 2,
    max_position_embeddings: 131072}
  NormVectors: 2
  OuterExtras: if(lm_head_bias, Vocabulary)

olmo:
  like: .decoder
  defaults: {num_hidden_layers: 32, hidden_size: 4096, vocab_size: 50304, num_attention_heads: 32,
    intermediate_size: 11008, max_position_embeddings: 2048}
  NormVectors: 0

olmo2:
  like: [.decoder, .wide_qk_norm]
  defaults: {num_hidden_layers: 32, hidden_size: 4096, vocab_size: 50304, num_attention_heads: 32,
    intermediate_size: 11008, max_position_embeddings: 2048}

olmo3:
  like: [.decoder, .wide_qk_norm]
  defaults: {num_hidden_layers: 32, hidden_size: 4096, vocab_size: 50304, num_attention_heads: 32,
    sliding_window: 4096, intermediate_size: 11008, max_position_embeddings: 2048}
  Slides: is_local(4)

olmoe:
  like: [.decoder, .wide_qk_norm, .all_experts]
  defaults: {num_hidden_layers: 16, hidden_size: 2048, vocab_size: 50304, num_attention_heads: 16,
    intermediate_size: 2048, num_experts: 64, num_experts_per_tok: 8, max_position_embeddings: 4096}

flex_olmo:
  like: [.decoder, .wide_qk_norm, .all_experts]
  defaults: {num_hidden_layers: 32, hidden_size: 4096, vocab_size: 100352, num_attention_heads: 32,
    intermediate_size: 11008, num_experts: 7, num_experts_per_tok: 5, max_position_embeddings: 4096}

granite:
  like: .decoder
  defaults: {num_hidden_layers: 32, hidden_size: 4096, vocab_size: 32000, num_attention_heads: 32,
    intermediate_size: 11008, max_position_embeddings: 2048}

granite_swa:
  like: .decoder
  defaults: {num_hidden_layers: 24, hidden_size: 2560, vocab_size: 100352,
    tie_word_embeddings: true, num_attention_heads: 20, num_key_value_heads: 4, sliding_window: 128,
    intermediate_size: 8192, max_position_embeddings: 8192}
  Slides: i % 4 != 0
  AttentionExtras: Heads

granitemoe:
  like: [.decoder, .all_experts]
  defaults: {num_hidden_layers: 32, hidden_size: 4096, vocab_size: 32000, num_attention_heads: 32,
    intermediate_size: 11008, num_experts: 8, num_experts_per_tok: 2, max_position_embeddings: 2048}

granitemoeshared:
  like: [.decoder, .all_experts]
  defaults: {num_hidden_layers: 32, hidden_size: 4096, vocab_size: 32000, num_attention_heads: 32,
    intermediate_size: 11008, num_experts: 8, num_experts_per_tok: 2, shared_intermediate_size: 0,
    max_position_embeddings: 2048}
  SharedWidth: shared_intermediate_size

granitemoe_swa:
  like: [.decoder, .all_experts]
  defaults: {num_hidden_layers: 32, hidden_size: 4096, vocab_size: 32000, num_attention_heads: 32,
    sliding_window: 128, intermediate_size: 11008, num_experts: 8, num_experts_per_tok: 2,
    shared_intermediate_size: 0, max_position_embeddings: 2048}
  SharedWidth: shared_intermediate_size
  Slides: i % 4 != 0
  AttentionExtras: Heads

cohere:
  like: .decoder
  defaults: {num_hidden_layers: 40, hidden_size: 8192, vocab_size: 256000,
    tie_word_embeddings: true, num_attention_heads: 64, intermediate_size: 22528,
    max_position_embeddings: 8192}
  Norms: 1
  AttentionExtras: if(use_qk_norm, (Heads + KvHeads) * HeadDim)

cohere2:
  like: .decoder
  defaults: {num_hidden_layers: 40, hidden_size: 8192, vocab_size: 256000,
    tie_word_embeddings: true, num_attention_heads: 64, sliding_window: 4096,
    intermediate_size: 22528, max_position_embeddings: 8192}
  Norms: 1
  Slides: is_local(sliding_window_pattern ?? 4)

cohere_compass_text:
  like: .decoder
  defaults: {num_hidden_layers: 40, hidden_size: 8192, vocab_size: 256000,
    tie_word_embeddings: true, num_attention_heads: 64, sliding_window: 4096,
    intermediate_size: 22528, max_position_embeddings: 8192}
  Norms: 1
  Slides: false
  ignores: sliding_window_pattern

exaone4:
  like: [.decoder, .qk_norm]
  defaults: {num_hidden_layers: 32, hidden_size: 4096, vocab_size: 102400, num_attention_heads: 32,
    num_key_value_heads: 32, sliding_window: 4096, sliding_window_pattern: 4,
    intermediate_size: 16384, max_position_embeddings: 2048}
  Slides: Window != null and is_local(sliding_window_pattern)

nemotron:
  like: .decoder
  defaults: {num_hidden_layers: 32, hidden_size: 6144, vocab_size: 256000, num_attention_heads: 48,
    intermediate_size: 24576, max_position_embeddings: 4096}
  HeadDim: head_dim ?? kv_channels ?? Hidden / Heads
  Gated: false
  NormVectors: 2

muse_glimmer_text:
  like: .decoder
  defaults: {num_hidden_layers: 52, hidden_size: 6656, vocab_size: 202048, num_attention_heads: 32,
    num_key_value_heads: 2, head_dim: 128, sliding_window: 2048, intermediate_size: 19968,
    max_position_embeddings: 131072}
  Slides: (Layers - 1 - i) % 4 != 0
  GateWidth: Heads * HeadDim
  Norms: 4

# Two stacks, of which the first runs L_cycles times in each of H_cycles rounds.
hrm_text:
  like: .decoder
  defaults: {num_hidden_layers: 16, hidden_size: 1536, vocab_size: 151808, num_attention_heads: 12,
    head_dim: 128, intermediate_size: 4096, H_cycles: 2, L_cycles: 3, max_position_embeddings: 2048}
  Layers: 2 * (num_layers_per_stack ?? num_hidden_layers)
  KvHeads: Heads
  Caches: count(H_cycles) * if(2 * i < Layers, count(L_cycles), 1)
  GateWidth: Heads * HeadDim
  NormVectors: 0

moshi:
  like: .decoder
  defaults: {num_hidden_layers: 32, hidden_size: 4096, vocab_size: 32000, num_attention_heads: 32,
    sliding_window: 3000, ffn_dim: 22528, max_position_embeddings: 3000}
  DenseWidth: ffn_dim / 2
  Note: ('Only the main decoder is counted, without the audio codec and the depth decoder.')

modernbert-decoder:
  like: .decoder
  defaults: {num_hidden_layers: 22, hidden_size: 768, vocab_size: 50368, tie_word_embeddings: true,
    num_attention_heads: 12, local_attention: 128, intermediate_size: 1152,
    max_position_embeddings: 8192}
  KvHeads: Heads
  HeadDim: Hidden / Heads
  Window: sliding_window ?? local_attention // 2
  Slides: i % (global_attn_every_n_layers ?? 3) != 0
  OuterExtras: Hidden * Hidden + Vocabulary

cosmos3_edge_text:
  like: .decoder
  defaults: {num_hidden_layers: 28, hidden_size: 2048, vocab_size: 131072, num_attention_heads: 16,
    num_key_value_heads: 8, head_dim: 128, intermediate_size: 9216, max_position_embeddings: 131072}
  Gated: false

emu3_text_model:
  like: .decoder
  defaults: {num_hidden_layers: 32, hidden_size: 4096, vocab_size: 184622, num_attention_heads: 32,
    num_key_value_heads: 8, intermediate_size: 14336, max_position_embeddings: 9216}

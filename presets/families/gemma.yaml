# Google's Gemma.

.gemma3:
  like: [.decoder, .qk_norm]
  Refusal: if(use_bidirectional_attention in [true, 'all'], 'its attention is bidirectional, so it
    is an encoder and keeps no cache')

gemma:
  like: .decoder
  defaults: {num_hidden_layers: 28, hidden_size: 3072, vocab_size: 256000,
    tie_word_embeddings: true, num_attention_heads: 16, num_key_value_heads: 16, head_dim: 256,
    intermediate_size: 24576, max_position_embeddings: 8192}

gemma2:
  like: .decoder
  defaults: {num_hidden_layers: 26, hidden_size: 2304, vocab_size: 256000,
    tie_word_embeddings: true, num_attention_heads: 8, num_key_value_heads: 4, head_dim: 256,
    sliding_window: 4096, intermediate_size: 9216, max_position_embeddings: 8192}
  Slides: is_local(2)
  Norms: 4
  ignores: sliding_window_pattern

vaultgemma:
  like: gemma2
  Norms: 2

gemma3_text:
  like: .gemma3
  defaults: {num_hidden_layers: 26, hidden_size: 2304, vocab_size: 262208,
    tie_word_embeddings: true, num_attention_heads: 8, num_key_value_heads: 4, head_dim: 256,
    sliding_window: 4096, intermediate_size: 9216, max_position_embeddings: 131072}
  Slides: is_local(sliding_window_pattern ?? 6)
  Norms: 4
  ContextIsScaled: true

# The last layers read earlier ones' caches, and each layer has an embedding table of its own.
.gemma_edge:
  like: .gemma3
  Shares: i >= Layers - (num_kv_shared_layers ?? 0)
  Caches: if(Shares, 0, 1)
  LayerInputs: hidden_size_per_layer_input or 0
  Norms: if(LayerInputs, 5, 4)
  Tables: if(LayerInputs, vocab_size_per_layer_input * Layers * LayerInputs)
  MixerWeights: 2 * Hidden * LayerInputs
  OuterExtras: Layers * LayerInputs * Hidden
  ignores: sliding_window_pattern

gemma3n_text:
  like: .gemma_edge
  defaults: {num_hidden_layers: 35, hidden_size: 2048, vocab_size: 262400,
    tie_word_embeddings: true, num_attention_heads: 8, num_key_value_heads: 2, head_dim: 256,
    sliding_window: 512, intermediate_size: 16384, num_kv_shared_layers: 15,
    hidden_size_per_layer_input: 256, vocab_size_per_layer_input: 262144, altup_num_inputs: 4,
    laurel_rank: 64, max_position_embeddings: 32768}
  Slides: is_local(5)
  DenseWidth: here(intermediate_size)
  LayerExtras: Hidden * (2 * laurel_rank + altup_num_inputs + 3)
  OuterExtras: Hidden * (Layers * LayerInputs + 2 * (altup_num_inputs - 1) * Hidden)
  ContextIsScaled: true

# transformers 5 saves the full layers' shape under per_layer_config instead of the global_ keys.
gemma4_text:
  like: .gemma_edge
  defaults: {num_hidden_layers: 30, hidden_size: 2304, vocab_size: 262144,
    tie_word_embeddings: true, num_attention_heads: 8, num_key_value_heads: 4, head_dim: 256,
    sliding_window: 512, intermediate_size: 9216, num_kv_shared_layers: 0,
    hidden_size_per_layer_input: 256, vocab_size_per_layer_input: 262144,
    max_position_embeddings: 131072}
  BidirectionalImages: use_bidirectional_attention == 'vision'
  Type: if(i == Layers - 1, 'full_attention', layer_types[i])
  Slides: is_local(6)
  Global: not IsSliding and per_layer_config == null
  HeadDim: if(Global, global_head_dim ?? 512, head_dim)
  KvHeads: if(Global and attention_k_eq_v, num_global_key_value_heads) ?? num_key_value_heads
  ValueWeights: if(attention_k_eq_v and not IsSliding, 0)
  DenseWidth: intermediate_size * if(use_double_wide_mlp and Shares, 2, 1)
  Sparse: enable_moe_block
  Experts: num_experts
  ActiveExperts: top_k_experts
  ExpertWidth: moe_intermediate_size ?? expert_intermediate_size
  SharedWidth: DenseWidth
  SharedIsDense: true
  RouterExtras: 4 * Hidden + Experts

gemma4_unified_text:
  like: gemma4_text
  defaults: {sliding_window: 1024, use_bidirectional_attention: vision,
    hidden_size_per_layer_input: null, vocab_size_per_layer_input: null,
    max_position_embeddings: 262144}

recurrent_gemma:
  like: .decoder
  defaults: {num_hidden_layers: 26, hidden_size: 2560, vocab_size: 256000,
    tie_word_embeddings: true, num_attention_heads: 10,
    block_types: [recurrent, recurrent, attention], attention_window_size: 2048,
    intermediate_size: 7680, conv1d_width: 4}
  Type: if(block_types[i % len(block_types)] == 'attention', 'sliding_attention', block_types[i %
    len(block_types)])
  Window: attention_window_size
  DenseWidth: intermediate_size // 2
  MlpBias: true
  StateKind: ('linear')
  StateDtype: ('float32')
  Recurs: not IsAttention
  StateElements: count(lru_width ?? Hidden)
  ConvChannels: StateElements
  ConvKernel: conv1d_width
  StateInputWeights: 2 * StateElements * (Hidden + StateElements // Heads)
  StateOutputWeights: StateElements * Hidden

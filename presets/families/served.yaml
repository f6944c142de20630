# Recent types that transformers lacks, as vLLM 0.36 or SGLang 1.0 builds them.

beam:
  like: [.decoder, .qk_norm, .moe]
  defaults: {num_key_value_heads: 4, sliding_window: 4096}
  GateWidth: Heads * HeadDim
  Norms: 4

flint:
  like: [.decoder, .qk_norm, .qwen_moe]
  defaults: {num_key_value_heads: 4, head_dim: 128, sliding_window: 513}
  Type: if(use_sliding_window != false, layer_types[i])
  Slides: false

ricursive:
  like: [.decoder, .qk_norm]
  defaults: {num_key_value_heads: 8, head_dim: 128, sliding_window: 1024, use_gated_attention: true}
  Slides: is_local(5)
  GateWidth: if(use_gated_attention, Heads * HeadDim)
  Norms: 4
  ignores: hybrid_layer_pattern

spark2_5:
  like: .decoder
  defaults: {num_key_value_heads: 2, head_dim: 256, sliding_window: 512,
    headwise_attn_output_gate: true}
  Slides: is_local(4)
  GateWidth: if(headwise_attn_output_gate, Heads)

# Its layers are three lists, of which the second repeats.
iquest_q1:
  like: [.decoder, .qk_norm, .all_experts]
  defaults: {num_key_value_heads: 8, head_dim: 128, sliding_window: 4096, mlp_only_layers: [0]}
  First: first_layers_types ?? ['full_attention']
  Block: hybrid_layers_types_block ?? ['full_attention', 'sliding_attention', 'sliding_attention',
    'sliding_attention']
  Last: last_layers_types ?? ['full_attention', 'full_attention', 'full_attention']
  Type: if(use_hybrid_layers == false or use_sliding_window == false, 'full_attention', i <
    len(First), First[i], i < Layers - len(Last), Block[(i - len(First)) % len(Block)], Last[i +
    len(Last) - Layers])
  Sparse: not i in mlp_only_layers
  DenseWidth: dense_intermediate_size
  Norms: 3

# Each layer is attention or an MLP, and those in the middle run several times.
dory:
  like: .decoder
  defaults: {num_key_value_heads: 4, head_dim: 256, sliding_window: 1024, n_input_layers: 0,
    n_output_layers: 0, n_recurrent_loops: 1, recurrent_kv_cache_mode: per_loop}
  Type: layer_types[i] ?? if(i % 2, 'mlp', i % 8 == 6, 'full_attention', 'sliding_attention')
  HasMlp: not IsAttention
  Loops: i >= n_input_layers and i < Layers - n_output_layers
  Caches: if(Loops and recurrent_kv_cache_mode == 'per_loop', count(n_recurrent_loops), 1)
  GateWidth: Heads * HeadDim
  Norms: 1

lfm3:
  like: .lfm2
  defaults: {num_key_value_heads: 4, head_dim: 128, sliding_window: 256, conv_L_cache: 7,
    tie_word_embeddings: true, use_attention_gate: true, use_sandwich_norm: true}
  Attends: i and i % 2 == 0
  Slides: i % 4 == 0
  GateWidth: if(use_attention_gate, Heads)
  Norms: if(use_sandwich_norm, 4, 2)

minicpm5_moe:
  like: [.decoder, .moe]
  defaults: {num_key_value_heads: 2, head_dim: 128, first_k_dense_replace: 1, n_shared_experts: 1,
    use_gated_attention: true}
  GateWidth: if(use_gated_attention, Heads * HeadDim)

# In layers with experts, the value projection may be a mixture of experts too.
k2_horizon:
  like: [.decoder, .qwen_moe]
  SharedWidth: ExpertWidth * (num_shared_experts or 0)
  ValueWeights: if(Sparse and mova_num_experts, mova_num_experts * KvHeads * HeadDim * Hidden)
  GateWidth: if(attention_gate_func, Heads * HeadDim)
  Note: if(mova_num_experts, 'All experts of the value projection count as active, so speeds are
    too low.')

muse_spark_text:
  like: [.decoder, .moe]
  ExpertInputs: moe_hidden_size
  GateWidth: Heads * HeadDim
  Norms: 4
  Refusal: if(not layer_types, 'it lacks layer_types, which says which layers have a window')

muse_spark:
  like: .wrapper
  text: muse_spark_text
  towers: {vision_config: .unknown_tower, audio_config: .unknown_tower}

molmo2_text:
  like: [.decoder, .qk_norm]
  QkvBias: qkv_bias

molmo2:
  like: .wrapper
  text: molmo2_text
  towers: {vit_config: .unknown_tower}

molmo3_text:
  like: [.decoder, .qk_norm]
  defaults: {num_key_value_heads: 8, head_dim: 128}

molmo3:
  like: .wrapper
  text: molmo3_text
  towers: {vision_config: .unknown_tower}

plamo3:
  like: [.decoder, .qk_norm]
  defaults: {num_key_value_heads: 4, head_dim: 128, window_size: 128, sliding_window_pattern: 8,
    tie_word_embeddings: true}
  Window: if(interleaved_sliding_window, here(interleaved_sliding_window), window_size)
  Slides: if(interleaved_sliding_window, Window, is_local(sliding_window_pattern))
  Norms: 4

# Each of its chunks also reads the one before, and vLLM stores that as a window.
rnj1:
  like: gemma3_text
  Type: if(layer_types[i] == 'chunked_attention', 'sliding_attention', 'full_attention')

domyn_edge:
  like: [.decoder, .qk_norm]
  Type: null
  Slides: window_sizes[i][0] >= 1
  Window: window_sizes[i][0] + 1
  Norms: 4

solar:
  like: .decoder

step1:
  like: .decoder
  KvHeads: num_attention_groups ?? num_key_value_heads ?? 1
  HeadDim: Hidden / Heads

pangu_ultra_moe:
  like: [.decoder, .moe, .mla]
  Norms: if(sandwich_norm, 4, 2)

xing4_0:
  like: [.decoder, .moe, .mla]
  defaults: {n_shared_experts: 1, hc_mult: 4}
  LayerExtras: 2 * (2 + hc_mult) * hc_mult * hc_mult * Hidden

gigachat3_5:
  like: [.decoder, .moe, .mla, .gated_delta]
  defaults: {linear_num_key_heads: 8, linear_num_value_heads: 16, linear_key_head_dim: 128,
    linear_value_head_dim: 128, linear_conv_kernel_dim: 4, first_k_dense_replace: 1,
    n_shared_experts: 2, gated_attention: true}
  Attends: i in full_attention_layers
  GateWidth: if(gated_attention, Heads * ValueDim)
  Norms: 4

gigachat4:
  like: [gigachat3_5, .indexer]
  Indexes: index_topk

alice_ai:
  like: [.decoder, .qk_norm, .qwen_moe, .kimi_delta]
  StateHeads: count(linear_num_key_heads)
  StateSize: count(linear_key_head_dim)
  QueryWeights: 2 * Heads * HeadDim * Hidden
  Refusal: if(not layer_types or linear_num_value_heads != StateHeads or linear_value_head_dim !=
    StateSize, 'it needs layer_types, and recurrent keys and values of one size')

solar_open2:
  like: [.decoder, .moe, .kimi_delta]
  Attends: count(len(gqa_layers)) and i in gqa_layers
  GateWidth: if(use_gqa_gate, Heads * HeadDim)
  Refusal: if(kda_use_full_proj or (linear_attn_config.num_kv_heads ?? StateHeads) != StateHeads,
    'kvplan does not model kda_use_full_proj, or recurrent heads that share keys')

# Found by architecture search: each block may override the sizes.
nemotron_h_puzzle:
  like: nemotron_h
  Layers: len(block_configs)
  Own: block_configs[i]
  Mlp: if(IsDraft and len(mtp_block_configs) >= 2, mtp_block_configs[1], Own)
  Window: Own['sliding_window'] ?? sliding_window
  Type: if(Own['block_type'] == 'attention' and Window, 'sliding_attention', Own['block_type'] ??
    layers_block_type[i] ?? 'unnamed')
  DenseWidth: Own['intermediate_size'] ?? intermediate_size
  Experts: Mlp['n_routed_experts'] ?? n_routed_experts ?? num_experts
  ActiveExperts: Mlp['num_experts_per_tok'] ?? num_experts_per_tok
  ExpertWidth: Mlp['moe_intermediate_size'] ?? moe_intermediate_size
  ExpertInputs: Mlp['moe_latent_size'] ?? moe_latent_size
  SharedWidth: Mlp['moe_shared_expert_intermediate_size'] ?? moe_shared_expert_intermediate_size
  KvHeads: Own['num_key_value_heads'] ?? num_key_value_heads
  StateHeads: count(Own['mamba_num_heads'] ?? mamba_num_heads)
  StateSize: count(Own['ssm_state_size'] ?? ssm_state_size)
  ignores: hybrid_override_pattern

bailing_moe_v2:
  like: bailing_moe

.block_diffusion:
  Note: ('It decodes blocks of tokens by diffusion. The cache is sized as usual, but speeds for one
    token a step do not apply.')

sdar:
  like: [qwen3, .block_diffusion]

sdar_moe:
  like: [qwen3_moe, .block_diffusion]

llada2_moe:
  like: [bailing_moe, .block_diffusion]

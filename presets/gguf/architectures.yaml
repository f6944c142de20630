# What each GGUF architecture caches. A GGUF file leaves part of its layout to llama.cpp's code;
# these entries restate that part, from src/models and src/llama-model.cpp of llama.cpp 1.0.0.
format: 1

# Every layer with KV heads keeps all its tokens. llama.cpp ignores their sliding_window key.
full_attention:
  [apertus, arcee, arctic, baichuan, bailingmoe, bailingmoe2, bitnet, bloom, chameleon, chatglm,
   codeshell, cogvlm, command-r, dbrx, deci, deepseek, deepseek2, deepseek2-ocr, dots1, ernie4_5,
   ernie4_5-moe, exaone, falcon, gemma, glm4, glm4moe, gpt2, gptneox, granite, granitemoe, grok,
   grovemoe, hunyuan-dense, hunyuan-moe, hunyuan_vl, hy_v3, internlm2, jais, jais2, k2-horizon,
   llama, maincoder, minicpm, minicpm3, minimax-m2, mistral3, mistral4, mpt, nemotron, olmo, olmoe,
   openelm, orion, paddleocr, pangu-embedded, phi2, phi3, phimoe, plamo, plm, qwen, qwen2, qwen2moe,
   qwen2vl, qwen3, qwen3moe, qwen3vl, qwen3vlmoe, refact, seed_oss, smollm3, stablelm, starcoder,
   starcoder2, talkie, xing4_0, xverse]

# Encoders, diffusion models, projectors and draft heads: they hold no conversations.
not_decoders:
  [bert, clef, clip, dflash, dream, eagle3, eurobert, gemma-embedding, gemma-embedding2,
   gemma4-assistant, jina-bert-v2, jina-bert-v3, kokoro, llada, llada-moe, llama-embed, modern-bert,
   neo-bert, nomic-bert, nomic-bert-moe, rnd1, t5, t5encoder, tiny-voca, wavtokenizer-dec]

# period          one layer in so many is full and the rest slide, unless sliding_window_pattern says
#                 otherwise; 0 where all slide, and `listed` where the file must list them
# first_full      the full layer opens its period instead of closing it
# default_window  where the file has no sliding_window; without either, no layer slides
# fixed_window    replaces the file's; `chunked` windows restart instead of sliding
# window_layers   only models of exactly so many layers slide
# cached_layers   later layers read an earlier layer's cache
# state           the recurrent mixer, in layers without KV heads, unless `state_in` says: all,
#                 all_beside_attention, no_mlp (nor an MLP), or intervals (all but every `interval`th)
# indexer         layers with a sparse-attention key: all, after_dense, or glm
# compressed      DeepSeek V4's compress_ratios
# looped          num_loops passes, each with its own cache
layouts:
  afmoe: {period: 4}
  arwkv7: {state: rwkv, state_in: all}
  bailingmoe3: {state: kimi_delta}
  beam: {period: listed}
  clover_moe: {state: gated_delta, state_in: intervals, interval: 4}
  cohere2: {period: 4}
  cohere2moe: {period: 4, first_full: true}
  deepseek32: {indexer: all}
  deepseek4: {period: 0, compressed: true}
  domynedge: {period: listed}
  exaone-moe: {period: 4}
  exaone4: {period: 4, default_window: 4096, window_layers: 64}
  falcon-h1: {state: mamba2, state_in: all_beside_attention}
  flint: {period: listed}
  gemma2: {period: 2, default_window: 4096}
  gemma3: {period: 6}
  gemma3n: {period: 5, cached_layers: 20}
  gemma4: {period: listed}
  glm-dsa: {indexer: glm}
  gpt-oss: {period: 2}
  granite_swa: {period: listed}
  granitehybrid: {state: mamba2}
  jamba: {state: mamba}
  kimi-k3: {state: kimi_delta}
  kimi-linear: {state: kimi_delta}
  kolibri1: {period: listed}
  laguna: {period: 4, first_full: true}
  lfm2: {state: convolution, period: 0}
  lfm2moe: {state: convolution}
  limite: {period: 4}
  llama4: {period: 4, default_window: 8192, fixed_window: 8192, chunked: true}
  maion-coder: {period: listed}
  mamba: {state: mamba, state_in: all}
  mamba2: {state: mamba2, state_in: all}
  maple: {period: listed}
  mellum: {period: 4}
  mimo2: {period: listed}
  minimax-01: {state: linear, state_in: intervals, interval: 8}
  minimax-m3: {indexer: after_dense}
  muse-glimmer: {period: 4}
  muse-spark: {period: listed}
  nanbeige: {looped: true}
  nemotron_h: {state: mamba2, state_in: no_mlp}
  nemotron_h_moe: {state: mamba2, state_in: no_mlp}
  olmo2: {period: 4}
  plamo2: {state: mamba2}
  plamo3: {period: 8}
  qwen35: {state: gated_delta, state_in: intervals, interval: 4}
  qwen35moe: {state: gated_delta, state_in: intervals, interval: 4}
  qwen3next: {state: gated_delta, state_in: intervals, interval: 4}
  rwkv6: {state: rwkv, state_in: all}
  rwkv6qwen2: {state: rwkv, state_in: all}
  rwkv7: {state: rwkv, state_in: all}
  smallthinker: {period: 4, first_full: true, fixed_window: 4096}
  spark2_5: {period: listed}
  step35: {period: listed}

# An architecture that is not named above is read as full attention only if it has no other keys
# and layer tensors than these, which cannot change a cache. A final * matches any ending.
plain_keys:
  [attention.clamp_kqv, attention.head_count, attention.head_count_kv, attention.key_length,
   attention.layer_norm_*, attention.max_alibi_bias, attention.scale, attention.value_length,
   attn_logit_softcapping, block_count, context_length, embedding_length, embedding_scale, expert_*,
   feed_forward_length, final_logit_softcapping, leading_dense_block_count, logit_scale,
   nextn_predict_layers, residual_scale, rope.*, use_parallel_residual, vocab_size]
plain_tensors:
  [attn_gate, attn_k, attn_k_norm, attn_norm, attn_output, attn_q, attn_q_norm, attn_qkv,
   attn_sinks, attn_v, exp_probs_b, ffn_*, nextn, post_*]

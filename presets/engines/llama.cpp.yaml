# llama.cpp numbers both builds and releases, so `since` gives one of each. A family is a GGUF
# architecture or a transformers model_type.
format: 1
title: llama.cpp
default_version: 1.0.0
newest_version: [b12359, 1.0.0]
releases:
  - since: b9222
    source: llama-server b9222, run on a CPU, and src/ of May 2026
    default_slots: 4  # without -np, which also turns -kvu on
    most_slots: 256
    cache_types: [f32, f16, bf16, q8_0, q4_0, q4_1, iq4_nl, q5_0, q5_1]
    cache_dtypes: [fp32, fp16, bf16, q8_0, q4_0, q4_1, iq4_nl, q5_0, q5_1]  # kvplan's names for them
    latent_needs_equal_types: false
    flash_mask_bytes: 6  # a float32 mask and its 16-bit copy
    logits_for_batch: true  # room for every token's logits, instead of each slot's
    slot_length_flag: false  # --kv-unified-per-slot
    yarn_extends_slots: false
    no_flash_attention_families: [grok, grok-1]
    no_window_families:
      [mistral, mixtral, ministral, ministral3, mistral3, llava, llava_next, phi3, phimoe,
       starcoder2, qwen2, qwen2_moe, qwen2_vl, qwen2_5_vl, qwen3, qwen3_moe, smollm3, dots1]
    no_latent_families: [minicpm3]  # every head's K and V is stored
    dense_families: [glm-dsa, glm_moe_dsa]  # the indexer is loaded but keeps no cache
    side_cache_families: []
    draft_cache_families: [exaone-moe, exaone_moe]
    draft_cache_slides: true  # like the first layer's
    private_stream_families: [deepseek4, deepseek_v4]  # each slot has all of -c, even with -kvu
    flag_for_context: -c
    flag_for_conversations: -np
  - since: [b10472, 0.1.1]
    source: src/ of 18 August 2026; the build is approximate, and each change came at or before it
    latent_needs_equal_types: true
    flash_mask_bytes: 2
    logits_for_batch: false
    dense_families: []
    draft_cache_families:
      [exaone-moe, exaone_moe, exaone4, glm4moe, glm4_moe, glm4, bailingmoe2, cohere2moe, deepseek2]
    draft_cache_slides: false
    side_cache_families:
      [deepseek32, deepseek_v32, glm-dsa, glm_moe_dsa, deepseek4, deepseek_v4, minimax-m3,
       minimax_m3, minimax_m3_vl]
  - since: [b12359, 1.0.0]
    source: src/, common/ and tools/server/ at f5e6915c2
    cache_types: [f32, f16, bf16, f8_e4m3, q8_0, q4_0, q4_1, iq4_nl, q5_0, q5_1]
    cache_dtypes: [fp32, fp16, bf16, fp8, q8_0, q4_0, q4_1, iq4_nl, q5_0, q5_1]
    draft_cache_families: []
    slot_length_flag: true
    yarn_extends_slots: true

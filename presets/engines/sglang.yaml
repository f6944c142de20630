# Read from the released wheels; paths are under sglang/srt. The tier_* lists are columns of one
# table, whose rows are cards by their memory as nvidia-smi reports it.
format: 1
title: SGLang
default_version: 1.0.1
releases:
  - since: 0.4.0
    source: server_args.py and model_executor/model_runner.py
    flag_for_tp: --tp-size
    flag_for_pp: --pp-size
    flag_for_dp: --dp-size
    flag_for_context: --context-length
    flag_for_kv-dtype: --kv-cache-dtype
    flag_for_memory-fraction: --mem-fraction-static
    flag_for_conversations: --max-running-requests
    reserve: by_ranks
    rank_fractions: [0.88, 0.87, 0.85, 0.81, 0.79]  # for 1, 2, 4, 8 and 16 GPUs
    tier_from_mib: [0]
    tier_reserve_mib: [0]  # 0: rank_fractions decide
    tier_rank_mib: [0]
    speculation_reserve_mib: 0
    dp_attention_reserve_mib: 0
    vision_factor: 0.95  # or by_size
    vision_scales_given_fraction: true
    vision_reserve_mib: 0
    vision_off_families: []
    aiter_factor: 1
    aiter_can_keep_fraction: false
    prefill_graphs: false
    graphs_follow_requests: never
    disabled_graphs_reserve: true
    pipelines: unsupported
    attention_dp_flag: false
    honours_checkpoint_cache: false
    blackwell_page_tokens: 1
    packed_latent_billed: false
    indexer_in_every_layer: true
    window_pool_families: []
    no_window_pool_families: []
    no_window_pool_on_fa3: []
    unknown_layout_families: []
    window_eviction_tokens: 0  # 0: a whole window
    window_pool_by_requests: false
    states: false
    state_slots_without_radix: 0  # 0: from the memory ratio
    state_spare_slots: 0
    draft_states: unsupported
    extra_buffer_families: []
    state_strategy_flag: --mamba-scheduler-strategy
    draft_in_fraction: false
  - since: 0.4.5
    source: model_executor/model_runner.py
    vision_factor: 0.9
  - since: 0.4.6
    source: server_args.py and configs/model_config.py
    tier_from_mib: [0, 81921]
    tier_reserve_mib: [0, 13312]
    tier_rank_mib: [0, 0]
    vision_off_families: [gemma3, llama4, step3_vl]
  - since: 0.4.7
    source: server_args.py; its flat 0.88 and 0.79 are given as the reserves of an H20 and a B200
    tier_from_mib: [0, 81921, 98305, 180001]
    tier_reserve_mib: [0, 11745, 18432, 38505]
    tier_rank_mib: [0, 0, 0, 0]
    aiter_factor: 0.85
    pipelines: last_stage
  - since: 0.4.8
    source: server_args.py
    tier_from_mib: [0, 35840, 92160, 163840]
    tier_reserve_mib: [2867, 9728, 12288, 32768]
    tier_rank_mib: [102, 512, 512, 0]
    speculation_reserve_mib: 2048
    dp_attention_reserve_mib: 4096
  - since: 0.4.9
    source: server_args.py
    vision_scales_given_fraction: false
  - since: 0.4.10
    source: server_args.py and model_executor/model_runner.py
    vision_factor: by_size
    window_pool_families: [gemma2, gemma3, gemma3_text]
  - since: 0.5.1
    source: server_args.py
    window_pool_families: []
    unknown_layout_families: [mimo_v2_flash]
  - since: 0.5.3
    source: server_args.py, _handle_gpu_memory_settings
    reserve: itemised
    tier_from_mib: [0, 20480, 35840, 61440, 163840]
    tier_chunk_tokens: [2048, 2048, 4096, 8192, 16384]
    tier_graph_batch: [8, 16, 32, 256, 512]
    tier_graph_batch_from_tp4: [8, 80, 160, 512, 512]
    honours_checkpoint_cache: true
  - since: 0.5.4
    source: model_executor/model_runner.py, handle_max_mamba_cache
    states: true
    state_slots_without_radix: 512
  - since: 0.5.5
    source: server_args.py
    tier_graph_batch: [8, 24, 32, 256, 512]
  - since: 0.5.6
    source: distributed/utils.py
    pipelines: last_stages
  - since: 0.5.7
    source: server_args.py and handle_max_mamba_cache
    blackwell_page_tokens: 64
    draft_states: first
  - since: 0.5.8
    source: configs/model_config.py, is_hybrid_swa_model
    window_pool_families: [gpt_oss, llama4]
  - since: 0.5.9
    source: model_executor/model_runner_kv_cache_mixin.py
    window_pool_families: [gpt_oss, llama4, mimo_v2_flash, step3p5]
    unknown_layout_families: []
    state_slots_without_radix: 0
  - since: 0.5.10
    source: server_args.py, _handle_piecewise_cuda_graph
    speculation_reserve_mib: 4096
    prefill_graphs: true
    # Families, or: speculation, dp_attention, vision, latent.
    no_prefill_graphs_with: [speculation, dp_attention, vision, qwen3_next, deepseek_v32, glm_moe_dsa]
  - since: 0.5.11
    source: configs/model_config.py
    window_pool_families: [gpt_oss, llama4, mimo_v2_flash, mimo_v2, step3p5, gemma4, gemma4_text, laguna]
  - since: 0.5.13
    source: server_args.py and handle_max_mamba_cache
    no_prefill_graphs_with: [dp_attention, vision, qwen3_next, deepseek_v32, glm_moe_dsa]
    draft_states: shared
  - since: 0.5.14
    source: server_args.py and model_executor/pool_configurator.py
    speculation_reserve_mib: 0
    draft_in_fraction: true
    window_eviction_tokens: 128
    window_pool_by_requests: true
    extra_buffer_families: [qwen3_next, qwen3_5, qwen3_5_text, qwen3_5_moe, qwen3_5_moe_text, falcon_h1,
                            granitemoehybrid, nemotron_h]
    state_strategy_flag: --mamba-radix-cache-strategy
  - since: 0.5.15
    source: server_args.py
    disabled_graphs_reserve: false
    no_prefill_graphs_with: [dp_attention, vision, latent]
  - since: 0.5.16
    source: arg_groups/overrides.py
    extra_buffer_families: [qwen3_next, qwen3_5, qwen3_5_text, qwen3_5_moe, qwen3_5_moe_text, falcon_h1,
                            granitemoehybrid, nemotron_h, kimi_linear, kimi_k3,
                            # As 1.0.1 lists them; they came with later releases.
                            bailing_hybrid, bailing_moe_v3, gigachat4, glm5_next, glm5_next_text, kimi_k31,
                            lfm3, minicpmv4_6, nemotron_h_puzzle, qwen4_exp, qwen4_exp_text]
  - since: 0.5.17
    source: mem_cache/kv_cache_configurator.py and model_executor/pool_configurator.py
    state_spare_slots: 1
    packed_latent_billed: true
  - since: 0.5.18
    source: server_args.py and mem_cache/kv_cache_configurator.py
    no_prefill_graphs_with: [vision, kimi_linear, kimi_k3]
    vision_reserve_mib: 100
    indexer_in_every_layer: false
  - since: 0.5.19
    source: environ.py
    aiter_can_keep_fraction: true
  - since: 0.5.20
    source: arg_groups/memory_hook.py
    tier_chunk_tokens: [2048, 4096, 4096, 8192, 16384]
    tier_graph_batch: [8, 48, 32, 256, 512]
    tier_graph_batch_from_tp4: [8, 160, 160, 512, 512]
  - since: 0.5.22
    source: arg_groups/memory_hook.py and arg_groups/fields/parallel.py
    graphs_follow_requests: down
    attention_dp_flag: true
  - since: 1.0.1
    source: arg_groups/memory_hook.py, arg_groups/model_overrides and configs/model_config.py
    tier_graph_batch: [8, 128, 128, 256, 512]
    graphs_follow_requests: always
    window_pool_families: [any]
    no_window_pool_families: [gemma3n, gemma3n_text, exaone_moe]
    no_window_pool_on_fa3: [gemma3, gemma3_text]

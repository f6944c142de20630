format: 1
title: vLLM
default_version: 0.36.0
# Each release lists what changes in it. docs/vllm.md explains the rules.
releases:
  - since: 0.10.0
    source: the released wheels; the rules from logit_bytes on were fitted to public start-up logs
    flag_for_tp: --tensor-parallel-size
    flag_for_pp: --pipeline-parallel-size
    flag_for_dp: --data-parallel-size
    flag_for_context: --max-model-len
    flag_for_kv-dtype: --kv-cache-dtype
    flag_for_memory-fraction: --gpu-memory-utilization
    flag_for_conversations: --max-num-seqs
    utilization: 0.9
    extensible: false
    block_tokens: 16
    group_slack: 1
    tokens_from_concurrency: false
    overlapping_batches: false
    largest_batch_tier: false
    chunked_pages: false
    null_block_checked: false
    state_blocks_checked: false
    state_prefix_default: false
    state_aligned_default: false
    state_latent_alignment: 64
    state_checkpoints: []
    state_dcp: false
    state_dcp_pages: 0
    packed_groups: false
    expanded_latent_families: [minicpm3]
    unmodelled_families: [deepseek_v41, inkling, zaya, step5, rwkv, xlstm, recurrent_gemma, mllama]
    stretched_rope_families: [gemma3]
    host_table_families: []
    yarn_stretches_limit: true
    pool_flag: false
    cache_types: [fp8, fp8_e5m2]
    declared_cache_type: false
    least_capability: 70
    fp8_capability: 75
    nvfp4_capability: 100
    runner_v2: none
    runner_v2_families: []
    graphs_charged: none
    expert_workspace: false
    penalties_charged: false
    native_resolution_encoders: [qwen2, qwen3, qwen4, glm, kimi, minimax]
    video_families: [qwen, gemma4, glm4v]
    video_frames: 32
    video_frame_tokens: 78
    batch_raised_to_item: false
    rope_flags: true
    logit_bytes: 38
    sampler_follows_install: true
    logit_bytes_flashinfer: 12
    logit_bytes_sorting: 38
    logit_bytes_v2: 6
    compile_peak: false
    pinned_blocks: false
    runtime_mib: [90, 90]
    nvswitch_mib: 1340
  - {since: 0.10.1, source: logs, logit_bytes: 12}
  - {since: 0.10.2, source: wheel and logs, logit_bytes: 38, pool_flag: true}
  - {since: 0.11.1, source: wheel, rope_flags: false, sampler_follows_install: false, cache_types: [fp8, fp8_e5m2, fp8_ds_mla]}
  - {since: 0.12.0, source: wheel, group_slack: 1.25}
  - {since: 0.13.0, source: wheel, expert_workspace: true}
  - {since: 0.14.0, source: wheel, chunked_pages: true}
  - {since: 0.15.0, source: wheel, declared_cache_type: true}
  - {since: 0.17.0, source: wheel and logs, logit_bytes: 14.5, compile_peak: true}
  - {since: 0.18.0, source: wheel and logs, group_slack: 1.5, runtime_mib: [90, 255], nvswitch_mib: 1890}
  - since: 0.20.0
    source: wheel, and the installation guide
    least_capability: 75
    utilization: 0.92
    graphs_charged: runner_v1
    state_blocks_checked: true
    cache_types: [fp8, fp8_e5m2, fp8_ds_mla, int8, fp8_per_token_head, nvfp4]
  - {since: 0.21.0, source: wheel, tokens_from_concurrency: true}
  - {since: 0.22.0, source: wheel, batch_raised_to_item: true, runner_v2: unquantized, runner_v2_families: [qwen3]}
  - {since: 0.23.0, source: wheel, runner_v2_families: [qwen3, llama, mistral]}
  - since: 0.24.0
    source: wheel
    fp8_capability: 80
    runner_v2: listed
    runner_v2_families: [qwen3, llama, mistral, deepseek_v2, qwen2_moe, granitemoe]
  - {since: 0.25.0, source: wheel, runner_v2: dense, cache_types: [fp8, fp8_e5m2, fp8_ds_mla, int8, fp8_per_token_head, int4, nvfp4]}
  - {since: 0.26.0, source: wheel, overlapping_batches: true, state_dcp: true}
  - {since: 0.27.0, source: wheel and logs, state_latent_alignment: 128, penalties_charged: true, pinned_blocks: true, runtime_mib: [140, 300]}
  - {since: 0.28.0, source: wheel, largest_batch_tier: true, state_prefix_default: true, state_aligned_default: true}
  - {since: 0.29.0, source: wheel, runner_v2: all, graphs_charged: all, null_block_checked: true, packed_groups: true}
  - {since: 0.30.0, source: wheel, host_table_families: [qwen4_exp], yarn_stretches_limit: false}
  - {since: 0.31.0, source: wheel, pinned_blocks: false}
  - {since: 0.32.0, source: wheel, nvfp4_capability: 80, state_checkpoints: [mamba2, kimi_delta]}
  - {since: 0.33.0, source: wheel, logit_bytes_v2: 8, state_checkpoints: [mamba2, kimi_delta, gated_delta]}
  - {since: 0.34.0, source: wheel, extensible: true, block_tokens: 64}
  - {since: 0.35.0, source: wheel, state_checkpoints: [mamba2, kimi_delta, gated_delta, convolution]}
  - {since: 0.36.0, source: wheel, compile_peak: false, state_dcp_pages: 1}

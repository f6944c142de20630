# The PyTorch backend of trtllm-serve; paths are under tensorrt_llm.
format: 1
title: TensorRT-LLM
default_version: 1.3.0
releases:
  - since: 1.1.0
    source: _torch/pyexecutor/_util.py and commands/serve.py, from development commits
    flag_for_tp: --tp_size
    flag_for_pp: --pp_size
    flag_for_context: --max_seq_len
    flag_for_kv-dtype: --kv_cache_dtype
    flag_for_memory-fraction: --kv_cache_free_gpu_memory_fraction
    flag_for_conversations: --max_batch_size
    fraction: 0.9
    page_tokens: 32
    max_num_tokens: 8192
    max_batch_size: 2048
    cache_flags: false  # the cache's type and attention DP are set in a YAML file
    windows: billed_in_full
  - since: 1.3.0
    source: the same files on the main branch, and pull request 11487 for --kv_cache_dtype
    cache_flags: true
    windows: unknown

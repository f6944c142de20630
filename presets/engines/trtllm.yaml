# The PyTorch backend of trtllm-serve; paths are under tensorrt_llm.
format: 1
title: TensorRT-LLM
default_version: 1.3.0
releases:
  - since: 1.1.0
    source: _torch/pyexecutor/_util.py and commands/serve.py, from development commits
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

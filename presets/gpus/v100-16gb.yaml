format: 1
name: v100-16gb
title: V100 SXM2 16GB
source: memory from public logs; rates from AlexsJones/llmfit@3f44fd30 llmfit-core/src/hardware.rs and winston-zhang-orz/gpu-specs specs.md
memory: 16160MiB
bandwidth_gb_s: 900
tflops: 125
compute_capability: 7.0

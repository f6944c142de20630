format: 1
name: t4
title: T4
source: memory from public logs; rates from AlexsJones/llmfit@3f44fd30 llmfit-core/src/hardware.rs and winston-zhang-orz/gpu-specs specs.md
memory: 14.56GiB
smi_memory: 15360MiB
bandwidth_gb_s: 320
tflops: 65
compute_capability: 7.5

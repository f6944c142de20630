format: 1
name: rtx-a6000
title: RTX A6000
source: memory from public logs; rates from AlexsJones/llmfit@3f44fd30 llmfit-core/src/hardware.rs
memory: 48676MiB
smi_memory: 49140MiB
bandwidth_gb_s: 768
tflops: 154.8
compute_capability: 8.6

format: 1
name: rtx-4090
title: RTX 4090
source: memory from public logs; rates from AlexsJones/llmfit@3f44fd30 llmfit-core/src/hardware.rs
memory: 24080MiB
smi_memory: 24564MiB
bandwidth_gb_s: 1008
tflops: 165
compute_capability: 8.9

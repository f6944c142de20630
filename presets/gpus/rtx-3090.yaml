format: 1
name: rtx-3090
title: RTX 3090
source: memory from public logs; rates from AlexsJones/llmfit@3f44fd30 llmfit-core/src/hardware.rs
memory: 24124MiB
smi_memory: 24576MiB
bandwidth_gb_s: 936
compute_capability: 8.6

format: 1
name: rtx-5090
title: RTX 5090
source: memory from public logs; rates from AlexsJones/llmfit@3f44fd30 llmfit-core/src/hardware.rs
memory: 32109MiB
smi_memory: 32607MiB
bandwidth_gb_s: 1792
compute_capability: 12.0

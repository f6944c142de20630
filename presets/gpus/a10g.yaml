format: 1
name: a10g
title: A10G
source: memory from public logs; rates from AlexsJones/llmfit@3f44fd30 llmfit-core/src/hardware.rs
memory: 22587MiB
smi_memory: 23028MiB
bandwidth_gb_s: 600
compute_capability: 8.6

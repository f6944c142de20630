format: 1
name: a100-40gb-pcie
title: A100 PCIe 40GB
source: memory from public logs; rates from AlexsJones/llmfit@3f44fd30 llmfit-core/src/hardware.rs
memory: 40326MiB
bandwidth_gb_s: 1555
tflops: 312
compute_capability: 8.0

format: 1
name: a100-80gb-pcie
title: A100 PCIe 80GB
source: memory from public logs; rates from ai-dynamo/aiconfigurator@095f58a5 systems/a100_pcie.yaml
memory: 79.25GiB
smi_memory: 81920MiB
bandwidth_gb_s: 1935
tflops: 312
compute_capability: 8.0

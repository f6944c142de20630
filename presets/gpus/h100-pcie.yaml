format: 1
name: h100-pcie
title: H100 PCIe 80GB
source: memory from public logs; rates from ai-dynamo/aiconfigurator@095f58a5 systems/h100_pcie.yaml
memory: 81008MiB
smi_memory: 81559MiB
bandwidth_gb_s: 2000
tflops: 756.5
compute_capability: 9.0

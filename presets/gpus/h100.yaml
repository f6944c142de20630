format: 1
name: h100
title: H100 SXM 80GB
source: memory from public logs; rates from ai-dynamo/aiconfigurator@095f58a5 systems/h100_sxm.yaml
memory: 81089MiB
smi_memory: 81559MiB
bandwidth_gb_s: 3350
tflops: 989
compute_capability: 9.0

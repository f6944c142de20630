format: 1
name: h200
title: H200
source: memory from public logs; rates from ai-dynamo/aiconfigurator@095f58a5 systems/h200_sxm.yaml
memory: 143156MiB
smi_memory: 143771MiB
bandwidth_gb_s: 4800
tflops: 989
compute_capability: 9.0

format: 1
name: b200
title: B200
source: memory from public logs; rates from ai-dynamo/aiconfigurator@095f58a5 systems/b200_sxm.yaml
memory: 182624MiB
smi_memory: 183359MiB
bandwidth_gb_s: 7700
tflops: 2250
compute_capability: 10.0

format: 1
name: b300
title: B300
source: memory from public logs; rates from ai-dynamo/aiconfigurator@095f58a5 systems/b300_sxm.yaml
memory: 267.69GiB
smi_memory: 275040MiB
bandwidth_gb_s: 7750
tflops: 2250
compute_capability: 10.3

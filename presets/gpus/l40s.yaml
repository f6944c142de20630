format: 1
name: l40s
title: L40S
source: memory from public logs; rates from ai-dynamo/aiconfigurator@095f58a5 systems/l40s.yaml
memory: 45589MiB
smi_memory: 46068MiB
bandwidth_gb_s: 864
tflops: 362.05
compute_capability: 8.9

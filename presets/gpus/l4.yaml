format: 1
name: l4
title: L4
source: memory from public logs; rates from ai-dynamo/aiconfigurator@095f58a5 systems/l4.yaml
memory: 22.03GiB
smi_memory: 23034MiB
bandwidth_gb_s: 300
tflops: 121
compute_capability: 8.9

format: 1
name: gb300
title: GB300
source: memory from public logs; rates from ai-dynamo/aiconfigurator@095f58a5 systems/gb300.yaml
memory: 276.50GiB
smi_memory: 284208MiB
bandwidth_gb_s: 8000
tflops: 2500
compute_capability: 10.3
gpus_per_node: 4

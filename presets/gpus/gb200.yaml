format: 1
name: gb200
title: GB200
source: memory from public logs; rates from ai-dynamo/aiconfigurator@095f58a5 systems/gb200.yaml
memory: 184.31GiB
smi_memory: 189471MiB
bandwidth_gb_s: 8000
tflops: 2500
compute_capability: 10.0
gpus_per_node: 4

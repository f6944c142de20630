format: 1
name: rtx-pro-6000
title: RTX PRO 6000 Blackwell Server
source: memory from public logs; rates from ai-dynamo/aiconfigurator@095f58a5 systems/rtx_pro_6000_server.yaml
memory: 97250MiB
smi_memory: 97887MiB
bandwidth_gb_s: 1792
tflops: 467.8
compute_capability: 12.0

format: 1
name: h20
title: H20
source: memory from public logs; rates as quoted in public benchmark notes
memory: 97285MiB
smi_memory: 97871MiB
bandwidth_gb_s: 4000
tflops: 148
compute_capability: 9.0

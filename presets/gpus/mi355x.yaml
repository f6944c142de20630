format: 1
name: mi355x
title: MI355X
source: memory from public logs; rates from stas00/ml-engineering@744d01e1 compute/accelerator/README.md
memory: 294896MiB
smi_memory: 294896MiB
bandwidth_gb_s: 8000
tflops: 2500
amd: true

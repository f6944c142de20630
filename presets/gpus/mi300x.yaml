format: 1
name: mi300x
title: MI300X
source: memory from public logs; rates from stas00/ml-engineering@744d01e1 compute/accelerator/README.md
memory: 196592MiB
bandwidth_gb_s: 5300
tflops: 1307
amd: true

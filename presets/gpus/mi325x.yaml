format: 1
name: mi325x
title: MI325X
source: memory is amd-smi's; rates from stas00/ml-engineering@744d01e1 compute/accelerator/README.md
memory: 262128MiB
memory_estimated: true
smi_memory: 262128MiB
bandwidth_gb_s: 6000
tflops: 1300
amd: true

format: 1
name: gh200
title: GH200 96GB
source: memory from public logs; rates from stas00/ml-engineering@744d01e1 compute/accelerator/README.md
memory: 94.5GiB
smi_memory: 97871MiB
bandwidth_gb_s: 4000
tflops: 989
compute_capability: 9.0
gpus_per_node: 1

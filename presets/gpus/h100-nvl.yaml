format: 1
name: h100-nvl
title: H100 NVL
source: memory from public logs; rates from inference-sim/training datasheets/h100-nvl.json
memory: 93.09GiB
smi_memory: 95830MiB
bandwidth_gb_s: 3900
tflops: 835.5
compute_capability: 9.0

format: 1
name: a100-80gb
title: A100 SXM 80GB
source: memory is the PCIe card's, which shows the same in nvidia-smi; rates from ai-dynamo/aiconfigurator@095f58a5 systems/a100_sxm.yaml
memory: 79.25GiB
memory_estimated: true
smi_memory: 81920MiB
bandwidth_gb_s: 2039
tflops: 312
compute_capability: 8.0

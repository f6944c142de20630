format: 1
name: a100-40gb
title: A100 SXM 40GB
source: memory from public logs; rates from huggingface.co/RajBhope/gpu-runtime-predictor gpu_catalog.json
memory: 39.49GiB
smi_memory: 40960MiB
bandwidth_gb_s: 1555
tflops: 312
compute_capability: 8.0

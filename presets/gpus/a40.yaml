format: 1
name: a40
title: A40
source: memory from public logs; rates from astroC86/gpu-datasheet README.md
memory: 44.55GiB
smi_memory: 46068MiB
bandwidth_gb_s: 696
tflops: 149.7
compute_capability: 8.6

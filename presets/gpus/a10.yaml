format: 1
name: a10
title: A10
source: memory is the A10G's, which shows the same in nvidia-smi; rates from AlexsJones/llmfit@3f44fd30 llmfit-core/src/hardware.rs and astroC86/gpu-datasheet README.md
memory: 22587MiB
memory_estimated: true
smi_memory: 23028MiB
bandwidth_gb_s: 600
tflops: 125
compute_capability: 8.6

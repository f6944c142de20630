// The kernels and their launchers, exactly as nvcc gets them.
#include "kernels/device/attention.cu"
#include "kernels/device/memory.cu"

// Starts a kernel: through the CUDA runtime under nvcc, and otherwise through run_grid.
#pragma once

#include <functional>

#include "kernels/launch.h"

#ifdef __CUDACC__
#include "kernels/device/status.h"
#endif

namespace kvplan::kernels {

struct Grid {
  int blocks = 0;
  int threads = 0;
  int shared_bytes = 0;
};

#ifdef __CUDACC__

template <class Params>
void load_kernel(void (*kernel)(Params)) {
  cudaFuncAttributes attributes;
  expect(cudaFuncGetAttributes(&attributes, kernel), "load a kernel");
}

// For a kernel whose blocks are meant to fill a multiprocessor's shared memory between them. The
// limit is the card's, not this launch's, so that a later launch never lowers it under a graph.
template <class Params>
void allow_all_shared_memory(void (*kernel)(Params)) {
  int device = 0;
  int bytes = 0;
  expect(cudaGetDevice(&device), "load a kernel");
  expect(cudaDeviceGetAttribute(&bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, device),
         "load a kernel");
  expect(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes),
         "load a kernel");
  expect(cudaFuncSetAttribute(kernel, cudaFuncAttributePreferredSharedMemoryCarveout,
                              cudaSharedmemCarveoutMaxShared),
         "load a kernel");
}

template <class Params>
void enqueue(void (*kernel)(Params), Grid grid, Params params, Stream stream) {
  void* argument = &params;
  expect(
      cudaLaunchKernel(reinterpret_cast<const void*>(kernel), dim3(grid.blocks), dim3(grid.threads),
                       &argument, grid.shared_bytes, static_cast<cudaStream_t>(stream)),
      "start a kernel");
}

#else

// Calls `thread` once for each thread of the grid.
void run_grid(Grid grid, const std::function<void()>& thread);

template <class Params>
void load_kernel(void (* /*kernel*/)(Params)) {}

template <class Params>
void allow_all_shared_memory(void (* /*kernel*/)(Params)) {}

template <class Params>
void enqueue(void (*kernel)(Params), Grid grid, Params params, Stream /*stream*/) {
  run_grid(grid, [=] { kernel(params); });
}

#endif

}  // namespace kvplan::kernels

// Starts a kernel: through the CUDA runtime under nvcc, and otherwise through run_grid.
#pragma once

#include <functional>
#include <stdexcept>
#include <string>

#include "kernels/launch.h"

namespace kvplan::kernels {

struct Grid {
  int blocks = 0;
  int threads = 0;
  int shared_bytes = 0;
};

#ifdef __CUDACC__

inline void check_launch(cudaError_t status) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Or the next caller would be handed this error as its own.
  throw std::runtime_error(std::string("CUDA could not start a kernel: ") +
                           cudaGetErrorString(status));
}

template <class Params>
void load_kernel(void (*kernel)(Params)) {
  cudaFuncAttributes attributes;
  check_launch(cudaFuncGetAttributes(&attributes, kernel));
}

// For a kernel whose blocks are meant to fill a multiprocessor's shared memory between them. The
// limit is the card's, not this launch's, so that a later launch never lowers it under a graph.
template <class Params>
void allow_all_shared_memory(void (*kernel)(Params)) {
  int device = 0;
  int bytes = 0;
  check_launch(cudaGetDevice(&device));
  check_launch(cudaDeviceGetAttribute(&bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, device));
  check_launch(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
  check_launch(cudaFuncSetAttribute(kernel, cudaFuncAttributePreferredSharedMemoryCarveout,
                                    cudaSharedmemCarveoutMaxShared));
}

template <class Params>
void enqueue(void (*kernel)(Params), Grid grid, Params params, Stream stream) {
  void* argument = &params;
  check_launch(cudaLaunchKernel(reinterpret_cast<const void*>(kernel), dim3(grid.blocks),
                                dim3(grid.threads), &argument, grid.shared_bytes,
                                static_cast<cudaStream_t>(stream)));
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
  run_grid(grid, [&] { kernel(params); });
}

#endif

}  // namespace kvplan::kernels

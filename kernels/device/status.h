#pragma once

#include <cuda_runtime_api.h>

#include <stdexcept>
#include <string>

namespace kvplan::kernels {

// Throws std::runtime_error unless the call succeeded. `action` completes "CUDA could not ...".
inline void expect(cudaError_t status, const std::string& action) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Or the next caller would be handed this error as its own.
  throw std::runtime_error("CUDA could not " + action + ": " + cudaGetErrorString(status) + " (" +
                           cudaGetErrorName(status) + ")");
}

}  // namespace kvplan::kernels

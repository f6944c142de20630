// Stands in for the CUDA runtime, over the emulator, so that verify's own calls to CUDA are run.
#pragma once

#include <cuda_runtime_api.h>

#include <map>
#include <set>
#include <string>
#include <vector>

namespace kvplan::testing {

struct StandInRuntime {
  int driver_version = CUDART_VERSION;
  int compute_capability = 90;
  std::size_t total_bytes = 640 << 10;
  std::size_t withheld_bytes = 0;  // shown as free, but never given
  std::string failing_call;  // fails with `failure`, then so does every call, as after a fault
  cudaError_t failure = cudaErrorIllegalAddress;

  bool failed = false;
  bool open = false;
  cudaError_t last_error = cudaSuccess;
  int handles = 0;  // streams, events and graphs
  std::map<void*, std::size_t> blocks;
  std::set<std::string> calls;      // those that can fail
  std::vector<std::string> misuse;  // calls that broke a rule of CUDA's
};

inline StandInRuntime runtime;

}  // namespace kvplan::testing

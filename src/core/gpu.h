#pragma once

#include <optional>
#include <string>

#include "core/units.h"

namespace kvplan {

struct Gpu {
  std::string name;   // a preset's; empty where only the memory was given
  std::string title;  // "H100 SXM 80GB"
  std::string source;
  std::optional<Bytes> memory_bytes;  // as CUDA reports it; absent only beside a given pool
  bool memory_estimated = false;
  std::optional<Bytes> smi_memory_bytes;          // as nvidia-smi reports it
  std::optional<double> bandwidth_gb_s;           // the datasheet's peak
  std::optional<double> measured_bandwidth_gb_s;  // a pure read, from `verify --save`
  std::optional<double> tflops;                   // dense, 16-bit
  std::optional<int> compute_capability;          // 90 for 9.0; absent for other makers' cards
  bool amd = false;
  Count gpus_per_node = 8;
};

}  // namespace kvplan

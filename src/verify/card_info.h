#pragma once

#include <optional>
#include <string>

#include "core/units.h"

namespace kvplan {

// What the driver says of a card before it is opened.
struct CardInfo {
  // Only dedicated memory may be allocated until it runs out: unified memory is the system's too,
  // and WSL spills to the host instead of refusing.
  enum class Memory { dedicated, unified, wsl };

  int number = 0;    // CUDA's, which need not be nvidia-smi's
  std::string name;  // "NVIDIA H100 80GB HBM3"
  std::string uuid;
  std::string host;
  std::string driver_cuda;  // the newest CUDA that the driver runs: "13.0"
  Memory memory = Memory::dedicated;
  Bytes total_bytes = 0;
  Bytes l2_bytes = 0;
  std::optional<double> peak_gb_s;  // from the memory clock and bus width
  int compute_capability = 0;
  int multiprocessors = 0;
  int shared_bytes_per_block = 0;
  int shared_bytes_per_sm = 0;
  bool has_other_jobs = false;
};

}  // namespace kvplan

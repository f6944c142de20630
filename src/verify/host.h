// What the driver and the operating system report, put into kvplan's terms.
#pragma once

#include <iosfwd>
#include <optional>
#include <span>
#include <string>

#include "core/units.h"

namespace kvplan {

// How CUDA failed to start. Versions are CUDA's: 12080 is 12.8, and 0 is no driver.
struct FailedStart {
  int driver_version = 0;
  int runtime_version = 0;
  bool driver_too_old = false;  // CUDA also says so of a missing driver
  bool no_card = false;
  std::string error;
};
std::string why_no_gpu(const FailedStart& start);

std::string cuda_version_text(int version);
std::string uuid_text(std::span<const char, 16> bytes);  // as `nvidia-smi -L` prints it
std::optional<double> memory_peak_gb_s(int clock_khz, int bus_bits);

// MemAvailable from /proc/meminfo. Throws UnavailableError where it is missing.
Bytes available_bytes(std::istream& meminfo);

}  // namespace kvplan

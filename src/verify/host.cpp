#include "verify/host.h"

#include <istream>

#include "core/errors.h"

namespace kvplan {

std::string why_no_gpu(const FailedStart& start) {
  if (start.driver_version == 0) {
    return "no NVIDIA driver was found; install one, or start the container with GPU access "
           "(docker run --gpus all)";
  }
  if (start.driver_too_old) {
    return fmt::format(
        "the NVIDIA driver runs CUDA up to {0}, and this build needs {1}; update the driver, or "
        "build kvplan with CUDA Toolkit {0}",
        cuda_version_text(start.driver_version), cuda_version_text(start.runtime_version));
  }
  if (start.no_card) {
    return "the NVIDIA driver sees no GPU; check `nvidia-smi -L` and CUDA_VISIBLE_DEVICES";
  }
  return fmt::format("the NVIDIA driver did not start: {}; check `nvidia-smi`", start.error);
}

std::string cuda_version_text(int version) {
  return fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

std::string uuid_text(std::span<const char, 16> bytes) {
  std::string text = "GPU";
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    if (i == 0 || i == 4 || i == 6 || i == 8 || i == 10) text += '-';
    text += fmt::format("{:02x}", static_cast<unsigned char>(bytes[i]));
  }
  return text;
}

std::optional<double> memory_peak_gb_s(int clock_khz, int bus_bits) {
  if (clock_khz <= 0 || bus_bits <= 0) return std::nullopt;
  return 2.0 * clock_khz * bus_bits / 8 / 1e6;  // two transfers a clock
}

Bytes available_bytes(std::istream& meminfo) {
  Count kib = 0;
  for (std::string word; meminfo >> word;)
    if (word == "MemAvailable:" && meminfo >> kib) return times(kib, kKiB);
  throw UnavailableError("/proc/meminfo does not say how much of the unified memory is available");
}

}  // namespace kvplan

#pragma once

#include <cstdint>

#include "verify/arena.h"
#include "verify/measurement.h"

namespace kvplan {

// What the stages of one run share.
struct Bench {
  Device& device;
  Arena& arena;
  const Limits& limits;
  const Progress& progress;
  std::byte* checksum;  // four bytes for the kernels to add to

  // Of what `launch` writes or reads.
  std::uint32_t checksum_of(const std::function<void()>& launch) const {
    std::uint32_t sum = 0;
    device.set(checksum, 0, sizeof sum);
    launch();
    device.download(std::as_writable_bytes(std::span(&sum, 1)), checksum);
    return sum;
  }
};

}  // namespace kvplan

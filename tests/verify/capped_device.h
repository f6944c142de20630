// A card with capped memory, which runs the real kernels on the emulator.
#pragma once

#include <functional>
#include <memory>

#include "verify/device.h"

namespace kvplan::testing {

// How the card behaves, and what became of it. It outlives the devices opened on it.
struct CappedCard {
  CardInfo info;
  Bytes granule_bytes = 0;
  Bytes context_bytes = 0;
  Bytes others_bytes = 0;     // in use by other work
  Bytes withheld_bytes = 0;   // shown as free, but never given
  Bytes surcharge_bytes = 0;  // consumed by each large allocation, beyond its size
  // The clock counts the bytes that the emulated kernels load, so it is independent of verify's own
  // count of them.
  double read_gb_s = 800;
  double attention_gb_s = 500;
  // Memory is only address space, and is filled just where attention reads it.
  bool sparse = false;

  std::function<void(const kernels::WorkPlan&, const kernels::AttentionBuffers&)> after_attention;
  std::function<void(std::byte* data, Bytes bytes)> after_fill;
  std::function<double(const std::byte* data)> slowdown;

  Bytes used_bytes = 0;
  Bytes peak_bytes = 0;
  int refusals = 0;
  int attention_launches = 0;
  std::uint64_t highest_position = 0;  // in the pattern, of a page that attention read

  Bytes free_bytes() const { return info.total_bytes - context_bytes - others_bytes - used_bytes; }
};

CappedCard tiny_card(Bytes total_bytes = 640 * kKiB);
CappedCard sparse_h100();
Limits tiny_limits();

std::unique_ptr<Device> open_capped(CappedCard& card);

}  // namespace kvplan::testing

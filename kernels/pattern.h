// Cache contents as a hash of their position, so that the host needs no copy to check a result.
// A position is a byte offset in an endless stream; the caller gives each buffer its own stretch.
#pragma once

#include <cstdint>

#include "kernels/problem.h"

#ifdef __CUDACC__
#define KVPLAN_HOST_DEVICE __host__ __device__
#else
#define KVPLAN_HOST_DEVICE
#endif

namespace kvplan::kernels {

// The eight bytes at a position that is a multiple of 8. Sign, mantissa and two exponent bits are
// random (the SplitMix64 mixer), so every element is finite with a magnitude in [1/8, 2).
KVPLAN_HOST_DEVICE constexpr std::uint64_t pattern_word(Element element, std::uint64_t position) {
  std::uint64_t x = (position / 8 + 1) * 0x9e3779b97f4a7c15;
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  x ^= x >> 31;
  if (element == Element::kBf16) return (x & 0x81ff81ff81ff81ff) | 0x3e003e003e003e00;
  if (element == Element::kFp16) return (x & 0x8fff8fff8fff8fff) | 0x3000300030003000;
  return (x & 0x9f9f9f9f9f9f9f9f) | 0x2020202020202020;
}

}  // namespace kvplan::kernels

// One warp that uses each primitive once, so that a card's can be held to the same answers as the
// emulator's.
#pragma once

#include <array>
#include <cstdint>

#include "kernels/problem.h"

namespace kvplan::kernels {

struct alignas(16) ProbeInput {
  std::array<std::uint16_t, 8> row;  // Copied to shared memory, then read by ldmatrix.
  std::array<std::uint16_t, 8> a;
  std::array<float, 4> c;
  std::array<std::uint16_t, 4> b;
  std::array<float, 2> floats;
  std::uint32_t bytes;
};

struct alignas(16) ProbeOutput {
  std::array<std::uint16_t, 8> matrices;
  std::array<std::uint16_t, 8> transposed;
  std::array<std::uint16_t, 8> streamed;
  std::array<float, 4> zero_filled;
  std::array<float, 4> neighbour_c;  // Through shared memory, from lane ^ 1.
  std::array<float, 4> product;
  std::array<std::uint16_t, 4> widened;
  std::array<std::uint16_t, 4> shifted;
  std::array<std::uint16_t, 2> rounded;
  std::uint32_t swapped;
  std::uint64_t shuffled;  // (lane << 40) + lane, from lane 31 - lane.
  float shuffled_xor;      // The first float, from lane ^ 2.
  float divisor;
  float exp2;
  float log2;
  std::uint32_t any_bytes;  // Whether any lane's bytes are not zero.
};

// One input and one output for each of 32 lanes.
void launch_probe(Element element, const ProbeInput* inputs, ProbeOutput* outputs);

}  // namespace kvplan::kernels

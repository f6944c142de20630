// The compiled forms of the attention kernel. A narrower head runs in the next form up, its missing
// columns zero-filled in shared memory and never read from the cache.
#pragma once

#include <array>

#include "kernels/problem.h"

namespace kvplan::kernels {

constexpr int kWarpLanes = 32;
constexpr int kWarpHeads = 16;  // The rows of one matrix instruction.
constexpr int kMaxBlockWarps = 8;
constexpr int kMaxStages = 4;
constexpr int kChunkBytes = 16;  // One asynchronous copy, and one row of an ldmatrix.
constexpr int kLineBytes = 128;  // All 32 banks of shared memory.

struct Variant {
  int key_dim;
  int value_dim;
  bool latent;
  int column_warps;  // Warps that divide a head's columns, where one has too few registers.
  int warps_per_sm;  // What the registers allow; the kernel's launch bounds enforce it.

  constexpr int row_bytes(Element element) const {
    const int bytes = (key_dim + (latent ? 0 : value_dim)) * element_bytes(element);
    return (bytes + kLineBytes - 1) / kLineBytes * kLineBytes;
  }
  constexpr int tile_tokens(Element element) const { return row_bytes(element) <= 256 ? 32 : 16; }
  constexpr int tile_bytes(Element element) const {
    return tile_tokens(element) * row_bytes(element);
  }
  // Where a warp leaves its part of the scores for the warp that holds the other columns.
  constexpr int exchange_bytes_per_warp(Element element) const {
    return column_warps == 1 ? 0 : kWarpHeads * tile_tokens(element) * 4;
  }
};

constexpr std::array<Variant, 5> kVariants{{
    {64, 64, false, 1, 16},
    {128, 128, false, 1, 12},
    {256, 256, false, 1, 8},
    {512, 512, false, 2, 8},
    {576, 512, true, 2, 8},
}};

constexpr int ceil_div(int a, int b) { return (a + b - 1) / b; }

}  // namespace kvplan::kernels

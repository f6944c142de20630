// Which compiled kernel serves a shape on a card, and how it is laid over the card.
#pragma once

#include <optional>
#include <string>

#include "kernels/problem.h"

namespace kvplan::kernels {

// From cudaDeviceProp.
struct Card {
  int compute_capability = 0;      // major * 10 + minor
  int multiprocessors = 0;         // multiProcessorCount
  int shared_bytes_per_block = 0;  // sharedMemPerBlockOptin
  int shared_bytes_per_sm = 0;     // sharedMemPerMultiprocessor
};

struct Tiling {
  int variant = 0;  // Index into kVariants.
  int tile_tokens = 0;
  int stages = 0;       // Tiles in a block's ring of shared memory.
  int head_warps = 0;   // Groups of 16 query heads in a block.
  int head_blocks = 0;  // Blocks that read the same tokens, when one cannot hold the whole group.
  int threads = 0;
  int shared_bytes = 0;
  int workers = 0;  // Shares of the work that run at once, each on `head_blocks` blocks.
};

// Why no kernel can run this shape on this card, as a clause for a user; nothing when one can.
std::optional<std::string> why_unsupported(const Shape& shape, const Card& card);

// Throws std::invalid_argument with the reason above.
Tiling choose_tiling(const Shape& shape, const Card& card);

}  // namespace kvplan::kernels

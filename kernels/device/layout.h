// The attention kernel's arguments, and where one compiled form keeps things.
#pragma once

#include "kernels/device/primitives.h"

namespace kvplan::kernels {

// Output row r = item * group + head; a workspace row has the partial in place of the item.
struct Results {
  std::uint16_t* outputs;
  float* partial_outputs;
  float* partial_log_sums;  // log2 of the softmax's denominator.
  int group;
  int value_dim;
};

struct AttentionParams {
  const Segment* segments;
  PageTable pages;
  const std::uint16_t* queries;
  Results results;
  int key_dim;
  int row_bytes;
  int page_tokens;
  int tile_pages;  // A tile's tokens, as whole pages and the rows left over.
  int tile_rows;
  int stages;
  int head_blocks;
  float score_scale;  // To powers of two.
  float value_scale;
};

// Below any score, yet finite, so that an empty sequence never subtracts infinity from itself.
constexpr float kLowestScore = -1e30F;

template <int kVariant, Element kCacheElement>
struct Layout {
  static constexpr Variant kForm = kVariants[kVariant];
  static constexpr bool kFp8 = kCacheElement == Element::kFp8;
  static constexpr Element kOperand = kFp8 ? Element::kFp16 : kCacheElement;
  static constexpr int kElementBytes = element_bytes(kCacheElement);
  static constexpr bool kLatent = kForm.latent;
  static constexpr int kColumnWarps = kForm.column_warps;
  static constexpr int kThreadsPerSm = kForm.warps_per_sm * kWarpLanes;

  static constexpr int kTileTokens = kForm.tile_tokens(kCacheElement);
  static constexpr int kTileBytes = kForm.tile_bytes(kCacheElement);
  static constexpr int kRowBytes = kForm.row_bytes(kCacheElement);
  static constexpr int kKeyBytes = kForm.key_dim * kElementBytes;
  static constexpr int kValueStart = kLatent ? 0 : kKeyBytes;
  static constexpr int kExchangeBytes = kForm.exchange_bytes_per_warp(kCacheElement);

  // A step is what one ldmatrix takes of 16 rows. Column warps take alternate steps.
  static constexpr int kStepBytes = 2 * kChunkBytes;
  static constexpr int kStepStride = kStepBytes * kColumnWarps;
  static constexpr int kKeySteps = kKeyBytes / kStepStride;
  static constexpr int kValueSteps = kForm.value_dim * kElementBytes / kStepStride;
  // Of each query or output row, a lane holds this many pairs of columns for each step.
  static constexpr int kStepPairs = kFp8 ? 4 : 2;

  // Chunks are permuted within each line by the row's number, so that the same chunk of eight
  // rows covers all the banks.
  static KVPLAN_DEVICE SharedAddress chunk_offset(int row, int chunk) {
    return row * kRowBytes + (chunk ^ (row & 7)) * kChunkBytes;
  }

  // The chunk `bytes` further along its row. The chunk's own place in the row must share no bit
  // with `bytes`; then constants fold, and a whole row needs at most four address registers.
  static KVPLAN_DEVICE SharedAddress along_row(SharedAddress chunk, int bytes) {
    return (chunk ^ (bytes % kLineBytes)) + bytes / kLineBytes * kLineBytes;
  }

  // The first column of a lane's nth pair is lane_column() + pair_column(n). With fp8 a lane is
  // dealt four neighbours, not two; a dot product does not mind, so the queries follow suit.
  static KVPLAN_DEVICE int lane_column(int column_warp) {
    return (column_warp * kStepBytes + lane_index() % 4 * 4) / kElementBytes;
  }
  static KVPLAN_DEVICE int pair_column(int n) {
    const int step = n / kStepPairs * kStepStride / kElementBytes;
    return step + (kFp8 ? n / 2 % 2 * 16 + n % 2 * 2 : n % 2 * 8);
  }
};

}  // namespace kvplan::kernels

// The producing end of a block's pipeline. It walks the block's segments ahead of the arithmetic
// and does not pause between them, so loads stay in flight across sequence boundaries.
#pragma once

#include "kernels/device/layout.h"

namespace kvplan::kernels {

template <class L>
class TileLoader {
 public:
  KVPLAN_DEVICE TileLoader(const AttentionParams& params, int first_segment) : params_(params) {
    begin(first_segment);
    look_up();
  }

  // Commits one group of copies, empty once the work has run out, so that waits can count groups.
  KVPLAN_DEVICE void start_copies(SharedAddress tile) const {
    if (tokens_left_ != kFinished) copy_tile(tile);
    commit_copies();
  }

  KVPLAN_DEVICE void find_next_tile() {
    tokens_left_ -= L::kTileTokens;
    if (tokens_left_ > 0) {
      advance();
    } else {
      begin(next_);
    }
    look_up();
  }

 private:
  static constexpr int kFinished = -1;
  static constexpr int kLineLanes = kLineBytes / kChunkBytes;
  static constexpr int kWarpRows = kWarpLanes / kLineLanes;

  KVPLAN_DEVICE void begin(int index) {
    tokens_left_ = kFinished;
    if (index == kNoIndex) return;
    const Segment segment = params_.segments[index];
    const int row = segment.first_row + lane_index();
    entry_ = segment.first_page + row / params_.page_tokens;
    row_in_page_ = row % params_.page_tokens;
    tokens_left_ = segment.tokens;
    kv_head_ = segment.kv_head;
    next_ = segment.next;
  }

  // A tile further on, without a division.
  KVPLAN_DEVICE void advance() {
    row_in_page_ += params_.tile_rows;
    const bool carry = row_in_page_ >= params_.page_tokens;
    if (carry) row_in_page_ -= params_.page_tokens;
    entry_ += params_.tile_pages + (carry ? 1 : 0);
  }

  // The page's address is not needed until the next copies, so arithmetic hides its latency.
  KVPLAN_DEVICE void look_up() {
    if (lane_index() < smaller(tokens_left_, L::kTileTokens))
      page_ = params_.pages.addresses[entry_];
  }

  KVPLAN_DEVICE void copy_tile(SharedAddress tile) const {
    const std::int64_t rows_before = std::int64_t{kv_head_} * params_.page_tokens + row_in_page_;
    const std::uint64_t own_row =
        page_ + params_.pages.offset_bytes + rows_before * params_.row_bytes;
    if (L::kColumnWarps == 1 && block_threads() == kWarpLanes) {
      // The usual case, unrolled so that the shuffles' latencies overlap.
      KVPLAN_UNROLL
      for (int first = 0; first < L::kTileTokens; first += kWarpRows)
        copy_rows(tile, first, own_row);
      return;
    }
    KVPLAN_NO_UNROLL
    for (int first = warp_index() * kWarpRows; first < L::kTileTokens;
         first += block_threads() / kLineLanes) {
      copy_rows(tile, first, own_row);
    }
  }

  // Eight lanes copy one 128-byte line. Rows past the end and columns past the head's width become
  // zeros, because a zero weight would not cancel a NaN left there.
  KVPLAN_DEVICE void copy_rows(SharedAddress tile, int first, std::uint64_t own_row) const {
    const int row = first + lane_index() / kLineLanes;
    const int chunk = lane_index() % kLineLanes;
    const int byte = chunk * kChunkBytes;
    const int key_bytes = params_.key_dim * L::kElementBytes;
    const std::uint64_t key = shuffle(own_row, row) + byte;
    const SharedAddress target = tile + L::chunk_offset(row, chunk);
    KVPLAN_UNROLL
    for (int line = 0; line < L::kRowBytes; line += kLineBytes) {
      // Only the narrowest fp8 form has K and V in one line; elsewhere this is a constant.
      const bool is_key = L::kLatent || line + byte < L::kKeyBytes;
      const int start = is_key ? line : line - L::kKeyBytes;
      const int width = is_key ? key_bytes : params_.row_bytes - key_bytes;
      copy_async(target + line, key + (is_key ? 0 : key_bytes) + start,
                 row < tokens_left_ && start < width - byte);
    }
  }

  const AttentionParams& params_;
  // Lane r keeps the place of row r of the next tile.
  int entry_ = 0;
  std::uint64_t page_ = 0;
  int row_in_page_ = 0;
  int tokens_left_ = 0;
  int kv_head_ = 0;
  int next_ = kNoIndex;
};

}  // namespace kvplan::kernels

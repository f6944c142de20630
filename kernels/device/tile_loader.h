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
  KVPLAN_DEVICE void load_next(SharedAddress tile) {
    if (tokens_left_ != kFinished) {
      copy_rows(tile);
      tokens_left_ -= L::kTileTokens;
      row_ += L::kTileTokens;
      if (tokens_left_ <= 0) begin(next_);
      look_up();
    }
    commit_copies();
  }

 private:
  static constexpr int kFinished = -1;
  static constexpr int kLineLanes = kLineBytes / kChunkBytes;
  static constexpr int kWarpRows = kWarpLanes / kLineLanes;

  KVPLAN_DEVICE void begin(int index) {
    tokens_left_ = kFinished;
    if (index == kNoIndex) return;
    const Segment segment = params_.segments[index];
    pages_ = params_.pages.addresses + segment.first_page;
    row_ = segment.first_row + lane_index();
    tokens_left_ = segment.tokens;
    kv_head_ = segment.kv_head;
    next_ = segment.next;
  }

  // Lane r finds row r of the next tile. The page's address is not needed until the next call of
  // load_next, so its latency passes behind a tile's arithmetic.
  KVPLAN_DEVICE void look_up() {
    const auto page_tokens = static_cast<unsigned>(params_.page_tokens);
    row_in_page_ = row_ % page_tokens;
    if (lane_index() < smaller(tokens_left_, L::kTileTokens)) page_ = pages_[row_ / page_tokens];
  }

  // Eight lanes copy one 128-byte line. Rows past the end and columns past the head's width become
  // zeros, because a zero weight would not cancel a NaN left there.
  KVPLAN_DEVICE void copy_rows(SharedAddress tile) const {
    const std::int64_t rows_before = std::int64_t{kv_head_} * params_.page_tokens + row_in_page_;
    const std::uint64_t own_row =
        page_ + params_.pages.offset_bytes + rows_before * params_.row_bytes;
    const int key_bytes = params_.key_dim * L::kElementBytes;
    const int chunk = lane_index() % kLineLanes;

    KVPLAN_NO_UNROLL
    for (int first = warp_index() * kWarpRows; first < L::kTileTokens;
         first += block_threads() / kLineLanes) {
      const int row = first + lane_index() / kLineLanes;
      const std::uint64_t source = shuffle(own_row, row);
      const SharedAddress target = tile + L::chunk_offset(row, chunk);
      const int key_end = row < tokens_left_ ? key_bytes : 0;
      const int value_end = row < tokens_left_ ? params_.row_bytes - key_bytes : 0;
      KVPLAN_UNROLL
      for (int line = 0; line < L::kRowBytes; line += kLineBytes) {
        const bool is_key = L::kLatent || line + kLineBytes <= L::kKeyBytes ||
                            (line < L::kKeyBytes && chunk * kChunkBytes < L::kKeyBytes - line);
        const int start = is_key ? line : line - L::kKeyBytes;
        const std::uint64_t part = source + chunk * kChunkBytes + (is_key ? 0 : key_bytes);
        const int left = (is_key ? key_end : value_end) - chunk * kChunkBytes;
        copy_async(target + line, part + start, start < left);
      }
    }
  }

  const AttentionParams& params_;
  const std::uint64_t* pages_ = nullptr;
  std::uint64_t page_ = 0;
  unsigned row_ = 0;  // This lane's, counted from the start of the segment's first page.
  unsigned row_in_page_ = 0;
  int tokens_left_ = 0;
  int kv_head_ = 0;
  int next_ = kNoIndex;
};

}  // namespace kvplan::kernels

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
    look_up(segment.first_page, segment.first_row);
  }

  // A tile further on, without a division.
  KVPLAN_DEVICE void advance() {
    row_in_page_ += params_.tile_rows;
    const bool carry = row_in_page_ >= params_.page_tokens;
    if (carry) row_in_page_ -= params_.page_tokens;
    entry_ += params_.tile_pages + (carry ? 1 : 0);
    if (tokens_unknown_ > 0 && tokens_left_ - L::kTileTokens < tokens_unknown_)
      look_up(of_first_lane(entry_), of_first_lane(row_in_page_));
  }

  static KVPLAN_DEVICE int of_first_lane(int value) { return static_cast<int>(shuffle(value, 0)); }

  // Fetches the next 32 pages' addresses, entry e into lane e % 32. A look-up for every tile would
  // queue behind that tile's copies, and so leave only one tile in flight.
  KVPLAN_DEVICE void look_up(int first_entry, int first_row) {
    const int ahead = (lane_index() - first_entry) & (kWarpLanes - 1);
    const int rows = first_row + tokens_left_;
    if (std::int64_t{ahead} * params_.page_tokens < rows)
      page_ = params_.pages.addresses[first_entry + ahead];
    const std::int64_t rows_known = std::int64_t{kWarpLanes} * params_.page_tokens;
    tokens_unknown_ = rows - static_cast<int>(smaller<std::int64_t>(rows, rows_known));
  }

  KVPLAN_DEVICE void copy_tile(SharedAddress tile) const {
    const std::int64_t rows_before = std::int64_t{kv_head_} * params_.page_tokens + row_in_page_;
    const std::uint64_t own_row = shuffle(page_, entry_ & (kWarpLanes - 1)) +
                                  params_.pages.offset_bytes + rows_before * params_.row_bytes;
    if (L::kColumnWarps == 1 && block_threads() == kWarpLanes) {
      // The usual case, unrolled so that the shuffles' latencies overlap.
      KVPLAN_UNROLL
      for (int first = 0; first < L::kTileTokens; first += kWarpRows) {
        const int row = first + lane_index() / kLineLanes;
        copy_row(tile, row, shuffle(own_row, row));
      }
      return;
    }
    // Every warp goes round as often, or the compiler would guard each shuffle against divergence.
    KVPLAN_NO_UNROLL
    for (int first = 0; first < L::kTileTokens; first += block_threads() / kLineLanes) {
      const int row = first + thread_index() / kLineLanes;
      const std::uint64_t source = shuffle(own_row, row & (kWarpLanes - 1));
      if (row < L::kTileTokens) copy_row(tile, row, source);
    }
  }

  // Eight lanes copy one 128-byte line. Rows past the end and columns past the head's width become
  // zeros, because a zero weight would not cancel a NaN left there.
  KVPLAN_DEVICE void copy_row(SharedAddress tile, int row, std::uint64_t source) const {
    const int chunk = lane_index() % kLineLanes;
    const int byte = chunk * kChunkBytes;
    const int key_bytes = params_.key_dim * L::kElementBytes;
    const std::uint64_t key = source + byte;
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
  int row_in_page_ = 0;
  std::uint64_t page_ = 0;
  int tokens_left_ = 0;
  int tokens_unknown_ = 0;  // At the segment's end, in pages that have not been looked up.
  int kv_head_ = 0;
  int next_ = kNoIndex;
};

}  // namespace kvplan::kernels

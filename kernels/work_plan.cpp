#include "kernels/work_plan.h"

#include <algorithm>
#include <stdexcept>

namespace kvplan::kernels {
namespace {

// Costs are in tiles. This one is the second launch that any split brings.
constexpr std::int64_t kMergeCost = 2;

std::int64_t partial_bytes(const Shape& shape) {
  return std::int64_t{shape.group()} * (shape.value_dim + 1) * 4;  // Outputs and a log-sum-exp.
}

struct Piece {
  int worker;
  int item;
  std::int64_t first_tile;
  std::int64_t tiles;
  bool whole;
};

// Lays every item's tiles end to end and cuts the line into shares of equal cost.
class Packer {
 public:
  Packer(const Shape& shape, const Tiling& tiling, std::span<const Sequence> sequences)
      : kv_heads_(shape.kv_heads),
        workers_(tiling.workers),
        // Beginning a segment costs a wait for its queries, and ending it a write of its outputs.
        segment_cost_(1 + partial_bytes(shape) / tiling.tile_tokens / shape.row_bytes()) {
    for (const Sequence& sequence : sequences) {
      const std::int64_t live = sequence.tokens - shape.first_live_token(sequence.tokens);
      // An empty sequence takes one empty tile, which writes its zeros.
      tiles_.push_back(
          std::max<std::int64_t>(1, (live + tiling.tile_tokens - 1) / tiling.tile_tokens));
      total_cost_ += (tiles_.back() + segment_cost_) * kv_heads_;
    }
  }

  template <class Visit>
  void pack_best(Visit visit) const {
    const std::int64_t whole = smallest_share(false);
    const std::int64_t split = smallest_share(true);
    const bool splitting = split + kMergeCost < whole;
    pack(splitting ? split : whole, splitting, visit);
  }

 private:
  // Whether shares of this cost hold everything.
  template <class Visit>
  bool pack(std::int64_t share, bool splitting, Visit visit) const {
    int worker = 0;
    std::int64_t room = share;
    const int items = static_cast<int>(tiles_.size()) * kv_heads_;
    for (int item = 0; item < items; ++item) {
      const std::int64_t tiles = tiles_[item / kv_heads_];
      for (std::int64_t done = 0; done < tiles;) {
        const std::int64_t taken = std::min(tiles - done, room - segment_cost_);
        if (taken == tiles - done || (splitting && taken >= segment_cost_)) {
          visit(Piece{worker, item, done, taken, taken == tiles});
          done += taken;
          room -= taken + segment_cost_;
        } else {
          if (room == share || ++worker == workers_) return false;
          room = share;
        }
      }
    }
    return true;
  }

  std::int64_t smallest_share(bool splitting) const {
    std::int64_t low = total_cost_ / workers_;
    std::int64_t high = total_cost_;
    while (low < high) {
      const std::int64_t middle = (low + high) / 2;
      if (pack(middle, splitting, [](const Piece&) {})) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return high;
  }

  int kv_heads_;
  int workers_;
  std::int64_t segment_cost_;
  std::int64_t total_cost_ = 0;
  std::vector<std::int64_t> tiles_;  // For each sequence.
};

Segment locate(const WorkPlan& plan, const Sequence& sequence, const Piece& piece) {
  const Shape& shape = plan.shape;
  const int first_live = shape.first_live_token(sequence.tokens);
  const std::int64_t first = first_live + piece.first_tile * plan.tiling.tile_tokens;
  const std::int64_t pages_in = first / shape.page_tokens - first_live / shape.page_tokens;
  return {
      .first_page = static_cast<int>(sequence.first_page + pages_in),
      .first_row = static_cast<int>(first % shape.page_tokens),
      .tokens = static_cast<int>(
          std::min(piece.tiles * plan.tiling.tile_tokens, sequence.tokens - first)),
      .kv_head = piece.item % shape.kv_heads,
      .item = piece.item,
  };
}

// Moves each worker's first segment to the worker's own index, which saves it a load at the start.
std::vector<Segment> chain(const std::vector<std::vector<Segment>>& shares) {
  std::vector<Segment> segments(shares.size());
  for (std::size_t worker = 0; worker < shares.size(); ++worker) {
    segments[worker] = shares[worker].front();
    std::size_t last = worker;
    for (const Segment& segment : std::span(shares[worker]).subspan(1)) {
      segments[last].next = static_cast<int>(segments.size());
      last = segments.size();
      segments.push_back(segment);
    }
  }
  return segments;
}

// Byte offsets are 64-bit in the kernels, but these counts are not.
void check_counts(const Shape& shape, std::span<const Sequence> sequences) {
  constexpr std::int64_t kLimit = std::int64_t{1} << 30;
  const auto in_range = [&](const Sequence& sequence) {
    return sequence.tokens >= 0 && sequence.first_page >= 0 &&
           sequence.first_page + shape.live_pages(sequence.tokens) <= kLimit;
  };
  if (std::ssize(sequences) * shape.query_heads > kLimit ||
      !std::ranges::all_of(sequences, in_range)) {
    throw std::invalid_argument("one attention launch takes up to 2^30 pages and query rows");
  }
}

}  // namespace

WorkPlan plan_work(const Shape& shape, const Tiling& tiling, std::span<const Sequence> sequences) {
  check_counts(shape, sequences);
  WorkPlan plan{.shape = shape, .tiling = tiling};
  std::vector<std::vector<Segment>> shares;
  Packer(shape, tiling, sequences).pack_best([&](const Piece& piece) {
    Segment segment = locate(plan, sequences[piece.item / shape.kv_heads], piece);
    if (!piece.whole) {
      if (piece.first_tile == 0) plan.merges.push_back({piece.item, plan.partials, 0});
      segment.partial = plan.partials++;
      plan.most_partials = std::max(plan.most_partials, ++plan.merges.back().partials);
    }
    shares.resize(piece.worker + 1);
    shares.back().push_back(segment);
  });
  plan.workers = static_cast<int>(shares.size());
  plan.segments = chain(shares);
  return plan;
}

std::vector<std::byte> WorkPlan::tables() const {
  const auto first = std::as_bytes(std::span(segments));
  const auto second = std::as_bytes(std::span(merges));
  std::vector<std::byte> bytes(first.size() + second.size());
  std::ranges::copy(second, std::ranges::copy(first, bytes.begin()).out);
  return bytes;
}

std::int64_t WorkPlan::workspace_bytes() const { return partials * partial_bytes(shape); }

// Each boundary between two workers cuts at most one item, adding a segment and up to two partials.
std::int64_t max_tables_bytes(const Shape& shape, const Tiling& tiling, std::int64_t sequences) {
  return (sequences * shape.kv_heads + tiling.workers) * std::int64_t{sizeof(Segment)} +
         tiling.workers * std::int64_t{sizeof(Merge)};
}

std::int64_t max_workspace_bytes(const Shape& shape, const Tiling& tiling) {
  return partial_bytes(shape) * 2 * tiling.workers;
}

}  // namespace kvplan::kernels

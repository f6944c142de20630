// Divides a batch evenly over one wave of blocks.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "kernels/problem.h"
#include "kernels/tiling.h"

namespace kvplan::kernels {

constexpr int kNoIndex = -1;

// A run of tokens of one KV head of one sequence. Worker w starts at segment w and follows `next`.
struct alignas(16) Segment {
  int first_page = 0;  // Page-table entry of the first token.
  int first_row = 0;   // That token's row in its page.
  int tokens = 0;
  int kv_head = 0;
  int item = 0;            // sequence * kv_heads + kv_head
  int partial = kNoIndex;  // Workspace slot, when the item is split over several segments.
  int next = kNoIndex;
};

// The consecutive workspace slots that add up to one split item.
struct alignas(16) Merge {
  int item = 0;
  int first_partial = 0;
  int partials = 0;
};

// Depends on lengths but not on addresses, so layers of one shape can share a plan.
struct WorkPlan {
  Shape shape;
  Tiling tiling;
  int workers = 0;  // At most tiling.workers.
  int partials = 0;
  int most_partials = 0;  // Of any one merge.
  std::vector<Segment> segments;
  std::vector<Merge> merges;

  // Segments and merges as the kernels read them, to be copied to the device.
  std::vector<std::byte> tables() const;
  std::int64_t workspace_bytes() const;
};

WorkPlan plan_work(const Shape& shape, const Tiling& tiling, std::span<const Sequence> sequences);

// Bounds for any batch of up to `sequences`, for reserving memory before the batch is known.
std::int64_t max_tables_bytes(const Shape& shape, const Tiling& tiling, std::int64_t sequences);
std::int64_t max_workspace_bytes(const Shape& shape, const Tiling& tiling);

}  // namespace kvplan::kernels

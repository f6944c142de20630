// Combines the partial results of split items, always in the same order.
#pragma once

#include <cmath>

#include "kernels/device/layout.h"

namespace kvplan::kernels {

constexpr int kMaxMergeThreads = 512;
constexpr int kMergeBatch = 4;  // Partials that a thread loads at once, to overlap their latencies.
constexpr int kMergeSharedBytesPerThread = 2 * kChunkBytes;

// A block takes 4 * width columns of one head. Its threads form slices of `width`, a power of two
// of them, which divide the partials: one long sequence may have a thousand.
struct MergeParams {
  const Merge* merges;
  Results results;
  Element element;
  int width;
  int column_blocks;
};

// Four columns of a weighted sum, and the total weight, both relative to 2^max.
struct WeightedSum {
  float max = kLowestScore;
  float weight = 0;
  Floats values{};

  KVPLAN_DEVICE void add(const WeightedSum& other) {
    const float top = fmaxf(max, other.max);
    const float own_factor = fast_exp2(max - top);
    const float other_factor = fast_exp2(other.max - top);
    max = top;
    weight = weight * own_factor + other.weight * other_factor;
    KVPLAN_UNROLL
    for (int i = 0; i < 4; ++i) values[i] = values[i] * own_factor + other.values[i] * other_factor;
  }
};

// Leaves the total in the first slice. Each thread's slot is written once, so one barrier a round
// is enough.
KVPLAN_DEVICE void add_slices(WeightedSum& sum, int width) {
  const int thread = thread_index();
  const SharedAddress values = shared_base() + thread * kChunkBytes;
  const SharedAddress weights = values + block_threads() * kChunkBytes;
  for (int distance = block_threads() / 2; distance >= width; distance /= 2) {
    if (thread >= distance && thread < 2 * distance) {
      store_shared(values, sum.values);
      store_shared(weights, {{sum.max, sum.weight}});
    }
    block_barrier();
    if (thread < distance) {
      const Floats other = load_shared(weights + distance * kChunkBytes);
      sum.add({other[0], other[1], load_shared(values + distance * kChunkBytes)});
    }
  }
}

KVPLAN_DEVICE void merge_partials(const MergeParams& params) {
  const Results& results = params.results;
  const int row = block_index() / params.column_blocks;
  const int head = row % results.group;
  const Merge merge = params.merges[row / results.group];
  const int slice = thread_index() / params.width;
  const int slices = block_threads() / params.width;
  const int column =
      4 * (block_index() % params.column_blocks * params.width + thread_index() % params.width);
  const bool live = column < results.value_dim;

  WeightedSum sum;
  for (int first = slice; live && first < merge.partials; first += kMergeBatch * slices) {
    std::array<WeightedSum, kMergeBatch> batch;
    KVPLAN_UNROLL
    for (int i = 0; i < kMergeBatch; ++i) {
      const int partial = first + i * slices;
      if (partial >= merge.partials) continue;
      const std::int64_t source =
          std::int64_t{merge.first_partial + partial} * results.group + head;
      const float* values = results.partial_outputs + source * results.value_dim + column;
      batch[i] = {results.partial_log_sums[source], 1, *reinterpret_cast<const Floats*>(values)};
    }
    KVPLAN_UNROLL
    for (int i = 0; i < kMergeBatch; ++i) sum.add(batch[i]);
  }
  add_slices(sum, params.width);

  if (!live || slice != 0) return;
  const std::int64_t target = std::int64_t{merge.item} * results.group + head;
  auto* output = reinterpret_cast<Pair*>(results.outputs + target * results.value_dim + column);
  const float factor = 1 / sum.weight;
  output[0] = round_pair(params.element, sum.values[0] * factor, sum.values[1] * factor);
  output[1] = round_pair(params.element, sum.values[2] * factor, sum.values[3] * factor);
}

}  // namespace kvplan::kernels

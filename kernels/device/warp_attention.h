// One warp's running attention over a segment, for 16 query heads and its share of their columns.
// Heads are the rows of each matrix product, so scores become the second product's left operand
// without leaving registers. A lane holds parts of two heads, lane / 4 and 8 more: its "halves".
#pragma once

#include <cmath>
#include <cstddef>
#include <limits>

#include "kernels/device/layout.h"

namespace kvplan::kernels {

template <class L>
class WarpAttention {
 public:
  static constexpr int kOctets = L::kTileTokens / 8;
  using Scores = std::array<Floats, kOctets>;  // 16 heads by 8 tokens each.

  KVPLAN_DEVICE WarpAttention(const AttentionParams& params, int item, int first_head)
      : params_(params), head_(first_head + lane_index() / 4) {
    load_queries(item);
  }

  // `exchange` is the block's room for scores. Every warp of the block must make the call.
  KVPLAN_DEVICE Scores score(SharedAddress tile, int tokens, SharedAddress exchange) const {
    Scores scores = multiply_keys(tile);
    if constexpr (L::kColumnWarps > 1) add_other_columns(scores, exchange);
    if (tokens < L::kTileTokens) mask(scores, tokens);
    return scores;
  }

  KVPLAN_DEVICE void absorb(Scores scores, SharedAddress tile) {
    exponentiate(scores);
    accumulate(scores, tile);
  }

  KVPLAN_DEVICE void write(int item, int partial) const {
    const Results& results = params_.results;
    KVPLAN_UNROLL
    for (int half = 0; half < 2; ++half) {
      float sum = sum_[half] + shuffle_xor(sum_[half], 1);
      sum += shuffle_xor(sum, 2);
      const int head = head_ + 8 * half;
      if (head >= results.group) continue;
      const float factor = sum == 0 ? 0 : params_.value_scale * divisor() / sum;
      const std::int64_t row = (partial == kNoIndex ? item : partial) * results.group + head;
      const std::int64_t start = row * results.value_dim + lane_column();
      if (partial == kNoIndex) {
        auto* output = reinterpret_cast<Pair*>(results.outputs + start);
        for_each_output(half, factor, [&](int n, FloatPair values) {
          output[n] = round_pair(L::kOperand, values.first, values.second);
        });
      } else {
        auto* output = reinterpret_cast<FloatPair*>(results.partial_outputs + start);
        for_each_output(half, factor, [&](int n, FloatPair values) { output[n] = values; });
        if (lane_column() == 0) results.partial_log_sums[row] = max_[half] + fast_log2(sum);
      }
    }
  }

 private:
  static constexpr int kQueryPairs = L::kKeySteps * L::kStepPairs;
  static constexpr int kOutputPairs = L::kValueSteps * L::kStepPairs;

  static KVPLAN_DEVICE int column_warp() { return warp_index() % L::kColumnWarps; }
  static KVPLAN_DEVICE int lane_column() { return L::lane_column(column_warp()); }
  static KVPLAN_DEVICE float divisor() { return L::kFp8 ? fp8_divisor() : 1; }

  KVPLAN_DEVICE void load_queries(int item) {
    const int columns = params_.key_dim - lane_column();
    KVPLAN_UNROLL
    for (int half = 0; half < 2; ++half) {
      const int head = head_ + 8 * half;
      if (head >= params_.results.group) continue;
      const std::int64_t row = item * params_.results.group + head;
      const auto* query =
          reinterpret_cast<const Pair*>(params_.queries + row * params_.key_dim + lane_column());
      KVPLAN_UNROLL
      for (int n = 0; n < kQueryPairs; ++n) {
        const int column = L::pair_column(n);
        if (column < columns) queries_[n / 2][n % 2 * 2 + half] = query[column / 2];
      }
    }
  }

  KVPLAN_DEVICE Scores multiply_keys(SharedAddress tile) const {
    const int lane = lane_index();
    // Matrices 0 and 1 are a step's two chunks of eight tokens; 2 and 3 are the next eight's.
    const SharedAddress first =
        tile + L::chunk_offset(lane % 8 + lane / 16 * 8, 2 * column_warp() + lane / 8 % 2);
    Scores scores{};
    KVPLAN_UNROLL
    for (int step = 0; step < L::kKeySteps; ++step) {
      KVPLAN_UNROLL
      for (int octet = 0; octet < kOctets; octet += 2) {
        const Words keys =
            load_matrices(L::along_row(first, step * L::kStepStride) + octet * 8 * L::kRowBytes);
        KVPLAN_UNROLL
        for (std::size_t i = 0; i < 2; ++i) {
          Floats& sums = scores[octet + i];
          if constexpr (L::kFp8) {
            multiply_add(L::kOperand, sums, queries_[2 * step], widen_fp8(keys[2 * i]));
            multiply_add(L::kOperand, sums, queries_[2 * step + 1], widen_fp8(keys[2 * i + 1]));
          } else {
            multiply_add(L::kOperand, sums, queries_[step], {keys[2 * i], keys[2 * i + 1]});
          }
        }
      }
    }
    return scores;
  }

  // The barrier at the top of the next tile keeps these slots from being rewritten too early.
  static KVPLAN_DEVICE void add_other_columns(Scores& scores, SharedAddress exchange) {
    static_assert(L::kColumnWarps == 2);
    const auto slot = [&](int warp, int octet) {
      return exchange + warp * L::kExchangeBytes +
             (octet * kWarpLanes + lane_index()) * kChunkBytes;
    };
    KVPLAN_UNROLL
    for (int octet = 0; octet < kOctets; ++octet)
      store_shared(slot(warp_index(), octet), scores[octet]);
    block_barrier();
    KVPLAN_UNROLL
    for (int octet = 0; octet < kOctets; ++octet) {
      const Floats other = load_shared(slot(warp_index() ^ 1, octet));
      KVPLAN_UNROLL
      for (int i = 0; i < 4; ++i) scores[octet][i] += other[i];
    }
  }

  static KVPLAN_DEVICE void mask(Scores& scores, int tokens) {
    KVPLAN_UNROLL
    for (int octet = 0; octet < kOctets; ++octet) {
      KVPLAN_UNROLL
      for (int i = 0; i < 4; ++i) {
        const int token = octet * 8 + lane_index() % 4 * 2 + i % 2;
        if (token >= tokens) scores[octet][i] = -std::numeric_limits<float>::infinity();
      }
    }
  }

  static KVPLAN_DEVICE float highest(const Scores& scores, int half) {
    float top = scores[0][2 * half];
    KVPLAN_UNROLL
    for (int n = 1; n < 2 * kOctets; ++n) top = fmaxf(top, scores[n / 2][2 * half + n % 2]);
    return top;
  }

  // Four lanes share a head. They agree on its maximum here, but add up their sums only at the end.
  KVPLAN_DEVICE void raise_max(int half, float own_top) {
    float top = fmaxf(own_top, max_[half]);
    top = fmaxf(top, shuffle_xor(top, 1));
    top = fmaxf(top, shuffle_xor(top, 2));
    const float factor = fast_exp2(max_[half] - top);
    max_[half] = top;
    sum_[half] *= factor;
    KVPLAN_UNROLL
    for (int n = 0; n < 2 * kOutputPairs; ++n) outputs_[n / 2][2 * half + n % 2] *= factor;
  }

  // The online softmax: scores become weights relative to a maximum. Any value near the true one
  // serves, so it is raised only when a weight would pass 2^kSlack, which few tiles make it.
  KVPLAN_DEVICE void exponentiate(Scores& scores) {
    constexpr float kSlack = 4;
    const float scale = params_.score_scale * divisor();
    const std::array tops{highest(scores, 0) * scale, highest(scores, 1) * scale};
    if (any_lane(fmaxf(tops[0] - max_[0], tops[1] - max_[1]) > kSlack)) {
      raise_max(0, tops[0]);
      raise_max(1, tops[1]);
    }
    KVPLAN_UNROLL
    for (int n = 0; n < 4 * kOctets; ++n) {
      float& value = scores[n / 4][n % 4];
      value = fast_exp2(value * scale - max_[n % 4 / 2]);
      sum_[n % 4 / 2] += value;
    }
  }

  KVPLAN_DEVICE void accumulate(const Scores& weights, SharedAddress tile) {
    const int lane = lane_index();
    // Matrices 0 and 1 are a step's first chunk of sixteen tokens; 2 and 3 are its second.
    const SharedAddress first = tile + L::chunk_offset(lane % 16, 2 * column_warp() + lane / 16);
    KVPLAN_UNROLL
    for (int octet = 0; octet < kOctets; octet += 2) {
      Words left{};
      KVPLAN_UNROLL
      for (std::size_t i = 0; i < 4; ++i) {
        const Floats& part = weights[octet + i / 2];
        left[i] = round_pair(L::kOperand, part[i % 2 * 2], part[i % 2 * 2 + 1]);
      }
      KVPLAN_UNROLL
      for (int step = 0; step < L::kValueSteps; ++step) {
        const Words values = load_matrices_transposed(
            L::along_row(first, L::kValueStart + step * L::kStepStride) + octet * 8 * L::kRowBytes);
        accumulate_chunk(2 * step, left, values[0], values[1]);
        accumulate_chunk(2 * step + 1, left, values[2], values[3]);
      }
    }
  }

  KVPLAN_DEVICE void accumulate_chunk(int chunk, const Words& left, std::uint32_t early,
                                      std::uint32_t late) {
    if constexpr (L::kFp8) {
      // ldmatrix transposes 16-bit units, so a word holds two columns of two tokens. Regrouped by
      // column, they feed one product for the chunk's even columns and one for its odd ones.
      const Pairs a = widen_fp8(swap_middle_bytes(early));
      const Pairs b = widen_fp8(swap_middle_bytes(late));
      multiply_add(L::kOperand, outputs_[2 * chunk], left, {a.first, b.first});
      multiply_add(L::kOperand, outputs_[2 * chunk + 1], left, {a.second, b.second});
    } else {
      multiply_add(L::kOperand, outputs_[chunk], left, {early, late});
    }
  }

  // Calls `store` with each of this lane's pairs of columns and its distance, in pairs, from the
  // first.
  template <class Store>
  KVPLAN_DEVICE void for_each_output(int half, float factor, Store store) const {
    const int columns = params_.results.value_dim - lane_column();
    KVPLAN_UNROLL
    for (int n = 0; n < kOutputPairs; ++n) {
      const float first = L::kFp8 ? outputs_[n & ~1][2 * half + n % 2] : outputs_[n][2 * half];
      const float second = L::kFp8 ? outputs_[n | 1][2 * half + n % 2] : outputs_[n][2 * half + 1];
      const int column = L::pair_column(n);
      if (column < columns) store(column / 2, FloatPair{first * factor, second * factor});
    }
  }

  const AttentionParams& params_;
  int head_;
  std::array<Words, kQueryPairs / 2> queries_{};
  std::array<Floats, kOutputPairs> outputs_{};
  std::array<float, 2> max_{kLowestScore, kLowestScore};
  std::array<float, 2> sum_{};
};

}  // namespace kvplan::kernels

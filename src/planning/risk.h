#pragma once

#include <optional>
#include <vector>

#include "core/units.h"

namespace kvplan {

// What some of the conversations in a trace take from a pool.
struct Demand {
  Bytes bytes = 0;
  Count conversations = 0;
};

// The answer where conversations take nothing.
constexpr Count kUnboundedCount = Count{1} << 40;

// The largest number of conversations, drawn independently from `demands`, that overflows
// `pool_bytes` with probability at most `risk`. Deterministic. The count is proven safe and may be
// up to 2% short, so it need not rise strictly with the pool.
Count count_at_risk(const std::vector<Demand>& demands, Bytes pool_bytes, double risk);

// The inverse: a size that `count` conversations exceed with probability at most `risk`, too large
// by up to 2% of the pool. Nothing where the pool may be too small.
std::optional<Bytes> bytes_at_risk(const std::vector<Demand>& demands, Count count,
                                   Bytes pool_bytes, double risk);

}  // namespace kvplan

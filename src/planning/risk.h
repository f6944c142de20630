#pragma once

#include <vector>

#include "core/units.h"

namespace kvplan {

// What some of the conversations in a trace take from a pool.
struct Demand {
  Bytes bytes = 0;
  Count conversations = 0;
};

// The largest number of conversations, drawn independently from `demands` (ascending in bytes),
// that overflows `pool_bytes` with probability at most `risk`. Deterministic.
Count count_at_risk(const std::vector<Demand>& demands, Bytes pool_bytes, double risk);

}  // namespace kvplan

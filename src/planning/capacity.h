#pragma once

#include <optional>

#include "planning/plan.h"

namespace kvplan {

// How many of the query's conversations a deployment holds, under every limit.
Capacity count_capacity(const Query& query, const Deployment& deployment);

// Its `low` by memory and caps alone, which with real traffic is a third of the work.
Count count_at_low_end(const Query& query, const Deployment& deployment);

// The share of the low pool that query.conversations leave free; negative where they overflow it.
std::optional<double> pool_headroom(const Query& query, const Deployment& deployment);

// The longest context that the low pools would hold, if the engine set them up the same for it.
Tokens guess_longest_context(const Query& query, const Deployment& deployment);

// With real traffic, the length that no more than query.risk of the conversations exceed.
Tokens usual_longest(const Query& query);

// The context, or with real traffic the mean length, no conversation counting for more than it.
Tokens typical_length(const Query& query, Tokens context);

}  // namespace kvplan

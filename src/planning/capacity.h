#pragma once

#include <optional>

#include "planning/plan.h"

namespace kvplan {

// How many of the query's conversations a deployment holds, under every limit.
Capacity count_capacity(const Query& query, const Deployment& deployment);

// The share of the low pool that query.conversations leave free; negative where they overflow it.
std::optional<double> pool_headroom(const Query& query, const Deployment& deployment);

// The context, or with real traffic the mean length, no conversation counting for more than it.
Tokens typical_length(const Query& query, Tokens context);

}  // namespace kvplan

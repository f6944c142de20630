#pragma once

#include "planning/plan.h"

namespace kvplan {

// Capacity, verdict and speed at the query's context, or the default one. Cheap: for searches.
Plan evaluate(const Query& query);

// The same, or nothing where the engine rejects the query: for trying changes to a valid one.
std::optional<Plan> try_evaluate(const Query& query);

// The whole answer. With conversations and no context, it is given at the longest that fits.
Plan fit(const Query& query);

// The longest context at which query.conversations fit, or else one; nothing where none does.
std::optional<Tokens> longest_context(const Query& query);

}  // namespace kvplan

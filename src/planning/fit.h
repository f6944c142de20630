#pragma once

#include "planning/plan.h"

namespace kvplan {

// With real traffic and no context, the engine is set up for the longest conversation it can take.
Deployment deploy_for_traffic(const Query& query);

// Capacity, verdict and speed at the query's context, or the default one. Cheap: for searches.
Plan evaluate(const Query& query);
Plan evaluate(const Query& query, Deployment&& deployed);

// The same, or nothing where the engine rejects the query: for trying changes to a valid one.
std::optional<Plan> try_evaluate(const Query& query);

// The whole answer. With conversations and no context, it is given at the longest that fits.
Plan fit(const Query& query);

// Adds to an evaluation what takes further searches, and the notes.
Plan with_details(Plan plan);

// The longest context at which query.conversations fit, or else one; nothing where none does.
// `deployment` is the query's, at any context.
std::optional<Tokens> longest_context(Query query, const Deployment& deployment);

}  // namespace kvplan

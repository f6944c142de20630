#include "planning/remedies.h"

#include "planning/fit.h"

namespace kvplan {
namespace {

using ListTrials = Trials (*)(const Plan&, const Passes&);

std::optional<Change> first_passing(ListTrials setting, const Plan& plan, const Passes& passes) {
  for (const Trial& trial : setting(plan, passes))
    if (auto change = passing_change(trial, passes)) return change;
  return std::nullopt;
}

}  // namespace

std::vector<Change> remedies(const Plan& plan, const Passes& passes) {
  // A setting that does not pass alone is tried again with a limit lifted, unless that is enough.
  const std::optional<Trial> lift = lifted_limit(plan);
  std::optional<Plan> lifted = lift ? try_evaluate(lift->query) : std::nullopt;
  if (lifted && passes(*lifted)) lifted.reset();

  std::vector<Change> changes;
  const auto add = [&](ListTrials setting) {
    std::optional<Change> change = first_passing(setting, plan, passes);
    if (!change && lifted) {
      change = first_passing(setting, *lifted, passes);
      if (change) change->options += " and " + lift->options;
    }
    if (change) changes.push_back(*change);
    return change.has_value();
  };
  for (const ListTrials setting : {fitted_caps, larger_fractions, divided_tokens, narrower_caches,
                                   shorter_contexts, narrower_weights})
    add(setting);
  const bool split = add(wider_splits);
  const bool replicated = add(more_replicas);
  if (!split && !replicated) add(other_splits);
  return changes;
}

void advise(Plan& plan) {
  if (!plan.fits) {
    plan.changes = remedies(plan, [](const Plan& changed) { return changed.fits; });
    return;
  }
  if (plan.question != Plan::Question::how_many) return;
  const Passes fits_more = [&](const Plan& changed) {
    return changed.fits && changed.capacity.conversations > plan.capacity.conversations;
  };
  for (const ListTrials setting : {fitted_caps, divided_tokens, narrower_caches, wider_splits})
    if (const auto change = first_passing(setting, plan, fits_more))
      plan.changes.push_back(*change);
}

}  // namespace kvplan

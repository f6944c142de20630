#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "planning/plan.h"

namespace kvplan {

// A changed query, and what a user types to get it.
struct Trial {
  std::string options;
  Query query;
};
using Trials = std::vector<Trial>;
using Passes = std::function<bool(const Plan&)>;

// Nothing where the engine rejects the trial or it does not pass.
std::optional<Change> passing_change(const Trial& trial, const Passes& passes);

// Each of these lists one setting's trials, smallest change first. A setting with many values
// searches them, and lists the smallest that passes.
Trials fitted_caps(const Plan& plan, const Passes& passes);
Trials larger_fractions(const Plan& plan, const Passes& passes);
Trials divided_tokens(const Plan& plan, const Passes& passes);
Trials narrower_caches(const Plan& plan, const Passes& passes);
Trials shorter_contexts(const Plan& plan, const Passes& passes);
Trials narrower_weights(const Plan& plan, const Passes& passes);
Trials wider_splits(const Plan& plan, const Passes& passes);
Trials more_replicas(const Plan& plan, const Passes& passes);
Trials other_splits(const Plan& plan, const Passes& passes);  // --tp, --pp and --dp together

// Lifts a limit that no amount of memory would: the model's length, or the scheduler's cap.
std::optional<Trial> lifted_limit(const Plan& plan);

}  // namespace kvplan

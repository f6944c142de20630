#pragma once

#include <functional>

#include "planning/plan.h"

namespace kvplan {

// For each setting, the smallest change to the plan's query whose evaluation `passes`; mildest
// first.
std::vector<Change> remedies(const Plan& plan, const std::function<bool(const Plan&)>& passes);

// Fills plan.changes.
void advise(Plan& plan);

}  // namespace kvplan

#pragma once

#include "planning/trials.h"

namespace kvplan {

// For each setting, the smallest change to the plan's query whose evaluation `passes`; mildest
// first.
std::vector<Change> remedies(const Plan& plan, const Passes& passes);

// Fills plan.changes.
void advise(Plan& plan);

}  // namespace kvplan

#pragma once

#include <string>
#include <vector>

#include "planning/plan.h"

namespace kvplan {

// The ledger's lines in order, from the memory outside the budget to the pool.
std::vector<Ledger::Line> ledger_lines(const Plan& plan);

// Those lines under their total, each with a bar.
std::string ledger_text(const Plan& plan);

}  // namespace kvplan

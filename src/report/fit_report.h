#pragma once

#include <string>
#include <vector>

#include "planning/plan.h"
#include "report/table.h"

namespace kvplan {

std::string render_fit(const Plan& plan, Format format);

// The ledger's lines in order, from the memory outside the budget to the pool.
std::vector<Ledger::Line> ledger_lines(const Plan& plan);

// "2 x H100 SXM 80GB".
std::string hardware_name(const Plan& plan);

// The launch command over indented lines, ready to paste; empty for `ideal`.
std::string launch_text(const Plan& plan);

}  // namespace kvplan

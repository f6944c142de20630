// What the report of one run and the table of several both say.
#pragma once

#include <string>
#include <vector>

#include "verify/measurement.h"

namespace kvplan {

std::string whole_number(double value);
std::string step_time(double ms);

// "llama-3-8b, vLLM 0.36.0, bf16 cache".
std::string verify_setup(const Plan& plan);

// The run's notes and the plan's.
std::vector<std::string> verify_notes(const Verification& result);

}  // namespace kvplan

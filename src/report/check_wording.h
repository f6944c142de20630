#pragma once

#include <string>
#include <vector>

#include "report/check_report.h"

namespace kvplan {

// The sentences that every format of the check report is made of. Users' text is not escaped.

std::string_view subject_name(Finding::Subject subject);

// "llama-3-8b on 1 x H100 SXM 80GB, vLLM 0.19.0, context 8,192".
std::string check_setup(const CheckResult& check);

// One line for each requirement and for the baseline.
std::vector<std::string> check_facts(const CheckResult& check, double max_drop);

// Where it fails: the smallest changes that pass.
std::vector<std::string> check_advice(const CheckResult& check);

std::string check_tally(const CheckReport& report);

// About the run as a whole.
std::vector<std::string> check_notices(const CheckReport& report);

}  // namespace kvplan

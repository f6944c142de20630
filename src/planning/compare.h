#pragma once

#include <optional>
#include <string>
#include <vector>

#include "planning/plan.h"

namespace kvplan {

struct ComparisonRow {
  Plan plan;
  std::string attention;             // "GQA-8"
  std::optional<double> mha_factor;  // how many times smaller a token is than with MHA
};

ComparisonRow comparison_row(Plan plan);

// "GQA-8", "MLA", "MQA + window", "GQA-2 + state".
std::string layout_name(const Model& model);

}  // namespace kvplan

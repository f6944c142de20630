#pragma once

#include <string>
#include <vector>

#include "planning/compare.h"
#include "report/table.h"

namespace kvplan {

std::string render_comparison(const std::vector<ComparisonRow>& rows, Format format);

}  // namespace kvplan

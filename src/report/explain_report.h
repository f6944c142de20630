#pragma once

#include <string>

#include "planning/explain.h"
#include "report/table.h"

namespace kvplan {

std::string render_explanation(const Explanation& explanation, Format format);

}  // namespace kvplan

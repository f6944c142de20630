#pragma once

#include <string>

#include "planning/plan.h"
#include "report/table.h"

namespace kvplan {

std::string render_fit(const Plan& plan, Format format);

}  // namespace kvplan

#pragma once

#include <string>

#include "planning/plan.h"
#include "report/table.h"
#include "report/wording.h"

namespace kvplan {

std::string render_fit(const Plan& plan, Format format);

}  // namespace kvplan

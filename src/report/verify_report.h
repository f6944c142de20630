#pragma once

#include <string>
#include <vector>

#include "report/table.h"
#include "verify/measurement.h"

namespace kvplan {

std::string render_verification(const Verification& result, Format format);

// A row for each card and variant.
std::string render_verifications(const std::vector<Verification>& results, Format format);

// The `fit` object with device, measured, verified and failures; and "rows" of those.
std::string verification_json(const Verification& result);
std::string verifications_json(const std::vector<Verification>& results);

}  // namespace kvplan

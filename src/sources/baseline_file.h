#pragma once

#include <string>
#include <string_view>

#include "core/gate.h"

namespace kvplan {

Baseline read_baseline(const std::string& path);
Baseline parse_baseline(std::string_view text);

// JSON with one figure a line, sorted by name, so that a diff shows only what moved.
std::string write_baseline(Baseline baseline);

}  // namespace kvplan

#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/units.h"

namespace kvplan {

// Layer indices as text: "0-3, 7, 11-59/6" is 0 to 3, 7, and every sixth from 11 to 59.
std::vector<int> parse_layer_set(std::string_view text, Count layer_count);
std::string format_layer_set(const std::vector<int>& ascending);

}  // namespace kvplan

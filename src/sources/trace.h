#pragma once

#include <string>

#include "core/query.h"

namespace kvplan {

// Input plus output tokens of each row of a CSV or JSON Lines trace, or one number a line.
Lengths read_lengths(const std::string& path);

}  // namespace kvplan

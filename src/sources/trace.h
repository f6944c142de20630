#pragma once

#include <istream>
#include <string>

#include "core/query.h"

namespace kvplan {

// Input plus output tokens of each row of a CSV or JSON Lines trace, or one number a line. The file
// is streamed; "-" is standard input.
Lengths read_lengths(const std::string& path);
Lengths parse_lengths(std::istream& stream, const std::string& name);

}  // namespace kvplan

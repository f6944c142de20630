#pragma once

#include <string>
#include <vector>

#include "cli/option_table.h"

namespace kvplan {

// The words after a command's name. With --help among them, the operands are not checked.
Options parse_options(const CommandSpec& command, const std::vector<std::string>& words);

}  // namespace kvplan

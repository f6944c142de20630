#pragma once

#include <string>

#include "cli/option_table.h"

namespace kvplan {

std::string overall_help();
std::string command_help(const CommandSpec& command);
std::string man_page();

}  // namespace kvplan

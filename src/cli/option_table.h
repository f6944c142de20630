#pragma once

// The one definition of the command line. The parser, help, man page and completions all read it.

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cli/commands.h"

namespace kvplan {

struct OptionSpec {
  std::string_view name;
  std::string_view value;     // its placeholder; empty for a switch
  std::string_view commands;  // that take it, between spaces
  std::string_view help;
};

struct CommandSpec {
  std::string_view name;
  std::string_view operands;  // "MODEL"; "[FILE]" is optional and "MODEL..." repeats
  std::string_view formats;   // between spaces
  Outcome (*run)(const Options&);
  std::string_view summary;
  std::string_view examples;  // one to a line

  std::vector<OptionSpec> options() const;
};

std::span<const CommandSpec> command_specs();

}  // namespace kvplan

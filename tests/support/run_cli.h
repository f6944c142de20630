#pragma once

#include <string>
#include <vector>

namespace kvplan {

struct CliResult {
  int status = 0;
  std::string out;
  std::string err;

  // From JSON on stdout, at a dotted path such as "rows.0.cache.context". A missing path throws.
  double number(const std::string& path) const;
  std::string text(const std::string& path) const;  // a string's value, or else the JSON
  std::size_t size(const std::string& path) const;
  std::vector<std::string> texts(const std::string& path) const;
};

// Runs the real binary, offline, in `folder` if given, with `input` on standard input.
CliResult run_cli(const std::vector<std::string>& args, const std::string& input = "",
                  const std::string& folder = "");

// The same for a shell line, in which `kvplan` is the binary.
CliResult run_shell(const std::string& line, const std::string& input = "",
                    const std::string& folder = "");

}  // namespace kvplan

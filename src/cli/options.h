#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/errors.h"
#include "report/table.h"

namespace kvplan {

// Long options as typed, from the command line or from a check in kvplan.yaml.
struct Options {
  std::vector<std::string> operands;
  // By name without the dashes. A switch has one value, and a repeated option several.
  std::map<std::string, std::vector<std::string>, std::less<>> values;
  std::string folder;  // that relative paths start from

  bool has(std::string_view name) const { return values.contains(name); }
  std::optional<std::string> text(std::string_view name) const;
  std::optional<std::string> path(std::string_view name) const;
  std::vector<std::string> list(std::string_view name) const;  // split on commas; may be empty
  void set(const std::string& name, const std::string& value) { values[name] = {value}; }

  // Applies a parser such as parse_count, naming the option in its errors.
  template <typename Parse>
  auto get(std::string_view name, const Parse& parse) const {
    const auto value = text(name);
    const auto parsed = [&] { return std::optional(parse(*value)); };
    return value ? blaming("--" + std::string(name), parsed) : std::nullopt;
  }

  // From --json and --format, which the command line has checked against the command's formats.
  Format format() const;
};

// For --plot: the path, if it ends in .svg.
std::string svg_path(const std::string& path);

}  // namespace kvplan

#include "cli/options.h"

#include <algorithm>
#include <array>

#include "core/text.h"
#include "sources/file.h"

namespace kvplan {
namespace {

bool is_digits(std::string_view text, std::size_t least, std::size_t most) {
  return text.size() >= least && text.size() <= most &&
         text.find_first_not_of("0123456789") == std::string_view::npos;
}

}  // namespace

std::optional<std::string> Options::text(std::string_view name) const {
  const auto found = values.find(name);
  if (found == values.end() || found->second.empty()) return std::nullopt;
  const std::vector<std::string>& given = found->second;
  for (const std::string& value : given) {
    if (value == given[0]) continue;
    if (name == "engine-args") reject("--engine-args is given twice; put all the flags in one");
    reject("--{} is given twice, as {} and {}", name, in_quotes(given[0]), in_quotes(value));
  }
  return given[0];
}

std::optional<std::string> Options::path(std::string_view name) const {
  const auto value = text(name);
  return value && *value != "-" ? std::optional(path_in(folder, *value)) : value;
}

std::vector<std::string> Options::list(std::string_view name) const {
  std::vector<std::string> items;
  const auto found = values.find(name);
  if (found == values.end()) return items;
  for (const std::string& value : found->second) {
    const std::vector<std::string> parts = split(value, ',');
    for (std::size_t i = 0; i < parts.size(); ++i) {
      if (parts[i].empty()) reject("--{} {} has an empty item", name, in_quotes(value));
      if (i > 0 && is_digits(parts[i - 1], 1, 3) && is_digits(parts[i], 3, 3) &&
          value.find(parts[i - 1] + ',' + parts[i]) != std::string::npos)
        reject("--{0} {1},{2} could be one number or a list; write {1}{2}, or --{0} {1} --{0} {2}",
               name, parts[i - 1], parts[i]);
      items.push_back(parts[i]);
    }
  }
  return items;
}

Format Options::format() const {
  constexpr std::array kNames = {"text", "json", "csv", "markdown", "junit", "github"};
  const std::string name = has("json") ? "json" : lower_case(text("format").value_or("text"));
  return static_cast<Format>(std::ranges::find(kNames, name) - kNames.begin());
}

std::string svg_path(const std::string& path) {
  if (!lower_case(path).ends_with(".svg"))
    reject("charts are SVG, so {} must end in .svg", in_quotes(path));
  return path;
}

}  // namespace kvplan

#include "core/engine_rules.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

namespace kvplan {

const std::vector<std::string>& EngineRules::list(std::string_view rule) const {
  const auto found = values.find(rule);
  if (found == values.end())
    throw std::logic_error(fmt::format("{} {} has no rule {}", name, version, rule));
  return found->second;
}

const std::string& EngineRules::text(std::string_view rule) const { return list(rule).at(0); }
bool EngineRules::flag(std::string_view rule) const { return parse_bool(text(rule)); }
Count EngineRules::count(std::string_view rule) const { return parse_integer(text(rule)); }
double EngineRules::number(std::string_view rule) const { return parse_number(text(rule)); }

bool EngineRules::lists(std::string_view rule, std::string_view item) const {
  return std::ranges::count(list(rule), item) > 0;
}

}  // namespace kvplan

#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/units.h"

namespace kvplan {

// One engine release's defaults and switches, from presets/engines. Asking for a rule that the
// preset lacks is a bug, and throws std::logic_error.
struct EngineRules {
  std::string name = "ideal";
  std::string title = "ideal";
  std::string version;
  std::optional<std::string> note;  // where the version lies outside the known ones
  std::map<std::string, std::vector<std::string>, std::less<>> values;

  const std::vector<std::string>& list(std::string_view rule) const;
  const std::string& text(std::string_view rule) const;
  bool flag(std::string_view rule) const;
  Count count(std::string_view rule) const;
  double number(std::string_view rule) const;
  bool lists(std::string_view rule, std::string_view item) const;
};

}  // namespace kvplan

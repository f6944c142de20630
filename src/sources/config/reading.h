#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>

#include "sources/config/expression.h"
#include "sources/config/family.h"

namespace kvplan {

// One object of a config, read by one family's rules. Both must outlive it.
class Reading {
 public:
  Reading(const ConfigValue& config, const Family& family);

  const ConfigValue& config() const { return config_; }
  const Family& family() const { return family_; }

  // Gives formulas a name that no rule defines. `name` must be a literal.
  void bind(std::string_view name, ConfigValue value);
  void enter_layer(Count index);

  // The current layer's override, else the file's value, else the family's default, else null.
  ConfigValue key(std::string_view path);

  bool used_default(std::string_view path) const { return used_defaults_.contains(path); }

  // Null where the family has no such rule.
  const ConfigValue& rule(std::string_view name);
  bool flag(std::string_view name, bool otherwise = false);
  Count dimension(std::string_view name);                    // required and positive
  Count amount(std::string_view name, Count otherwise = 0);  // may be 0, or large

 private:
  struct Slot {
    const std::string* formula = nullptr;  // none for a bound name
    std::optional<Expression> expression;
    ConfigValue value;
    bool varies = false;  // with a bound name
    Count evaluated_at = 0;
  };

  const ConfigValue& config_;
  const Family& family_;
  std::unordered_map<std::string_view, Slot> slots_;
  std::map<Count, const ConfigValue*> overrides_by_layer_;
  const ConfigValue* overrides_ = nullptr;
  std::set<std::string_view> used_defaults_;
  Count bindings_ = 1;  // dates the values in the slots
  bool read_varying_ = false;
};

}  // namespace kvplan

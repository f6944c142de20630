#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/units.h"

namespace kvplan {

// A JSON value that remembers its key, so that any complaint about it can name the key.
struct ConfigValue {
  enum class Kind { null, boolean, number, text, list, object };
  Kind kind = Kind::null;
  double number = 0;  // 0 or 1 for a boolean
  std::string text;
  std::string key;
  bool derived = false;  // worked out from `key` rather than read there
  std::shared_ptr<const std::vector<ConfigValue>> children;  // an object's are sorted by key

  static ConfigValue of_flag(bool flag);
  static ConfigValue of_number(double number);
  static ConfigValue of_count(Count count) { return of_number(static_cast<double>(count)); }
  static ConfigValue of_text(std::string text);
  static ConfigValue of_list(std::vector<ConfigValue> items);
  static ConfigValue of_object(std::vector<ConfigValue> members);  // throws on conflicting keys

  bool is_null() const { return kind == Kind::null; }
  bool is_object() const { return kind == Kind::object; }
  bool is_list() const { return kind == Kind::list; }
  bool truthy() const;  // as in Python
  bool equals(const ConfigValue& other) const;
  std::span<const ConfigValue> items() const;
  const ConfigValue* find(std::string_view name) const;
  const ConfigValue& operator[](std::string_view name) const;  // null where absent

  Count count(Count least, Count most) const;
  [[noreturn]] void fail(std::string_view expected) const;
};

constexpr Count kMaxDimension = Count{1} << 31;

// One JSON object, in which Python's bare Infinity and NaN are taken as text.
ConfigValue parse_config_json(std::string_view json);

}  // namespace kvplan

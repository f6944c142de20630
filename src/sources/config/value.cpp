#include "sources/config/value.h"

#include <algorithm>
#include <cmath>

#include "core/errors.h"
#include "core/text.h"

namespace kvplan {
namespace {

std::string shown_value(const ConfigValue& value) {
  using enum ConfigValue::Kind;
  switch (value.kind) {
    case null:
      return "missing or null";
    case boolean:
      return value.number != 0 ? "true" : "false";
    case number:
      return fmt::format("{}", value.number);
    case text:
      return in_quotes(value.text);
    case list:
      return "a list of " + counted(std::ssize(value.items()), "item");
    default:
      return "an object";
  }
}

}  // namespace

ConfigValue ConfigValue::of_flag(bool flag) {
  ConfigValue value = of_number(flag ? 1 : 0);
  value.kind = Kind::boolean;
  return value;
}

ConfigValue ConfigValue::of_number(double number) {
  ConfigValue value;
  value.kind = Kind::number;
  value.number = number;
  return value;
}

ConfigValue ConfigValue::of_text(std::string text) {
  ConfigValue value;
  value.kind = Kind::text;
  value.text = std::move(text);
  return value;
}

ConfigValue ConfigValue::of_list(std::vector<ConfigValue> items) {
  ConfigValue value;
  value.kind = Kind::list;
  value.children = std::make_shared<const std::vector<ConfigValue>>(std::move(items));
  return value;
}

ConfigValue ConfigValue::of_object(std::vector<ConfigValue> members) {
  std::ranges::sort(members, {}, &ConfigValue::key);
  const auto conflict = std::ranges::adjacent_find(
      members, [](const auto& a, const auto& b) { return a.key == b.key && !a.equals(b); });
  if (conflict != members.end())
    reject("the key {} appears twice with different values; keep one", in_quotes(conflict->key));
  ConfigValue value = of_list(std::move(members));
  value.kind = Kind::object;
  return value;
}

bool ConfigValue::truthy() const {
  if (kind == Kind::text && lower_case(text) == "false") fail("false, without quotes");
  return number != 0 || !text.empty() || !items().empty();
}

bool ConfigValue::equals(const ConfigValue& other) const {
  return kind == other.kind && number == other.number && text == other.text &&
         std::ranges::equal(items(), other.items(), [this](const auto& a, const auto& b) {
           return (!is_object() || a.key == b.key) && a.equals(b);
         });
}

std::span<const ConfigValue> ConfigValue::items() const {
  return children ? *children : std::span<const ConfigValue>();
}

const ConfigValue* ConfigValue::find(std::string_view name) const {
  if (!is_object()) return nullptr;
  const auto found = std::ranges::lower_bound(*children, name, std::less<>(), &ConfigValue::key);
  return found != children->end() && found->key == name ? &*found : nullptr;
}

const ConfigValue& ConfigValue::operator[](std::string_view name) const {
  static const ConfigValue absent;
  const ConfigValue* member = find(name);
  return member ? *member : absent;
}

Count ConfigValue::count(Count least, Count most) const {
  if (kind != Kind::number || number != std::floor(number) || number < static_cast<double>(least) ||
      number > static_cast<double>(most))
    fail(fmt::format("a whole number from {} to {}", least, with_commas(most)));
  return static_cast<Count>(number);
}

void ConfigValue::fail(std::string_view expected) const {
  reject("{}{} is {}, but must be {}", derived ? "a size worked out from " : "", in_quotes(key),
         shown_value(*this), expected);
}

}  // namespace kvplan

#include "sources/config/reading.h"

#include <cctype>
#include <utility>

#include "core/errors.h"
#include "core/text.h"

namespace kvplan {
namespace {

constexpr Count kMaxAmount = Count{1} << 50;

bool names_rule(std::string_view word) {
  return word == "i" || (std::isupper(static_cast<unsigned char>(word[0])) != 0 &&
                         word.find('_') == std::string::npos);
}

const ConfigValue* find_path(const ConfigValue& object, std::string_view path) {
  const std::size_t dot = path.find('.');
  const ConfigValue* member = object.find(path.substr(0, dot));
  return member && dot != std::string::npos ? find_path(*member, path.substr(dot + 1)) : member;
}

}  // namespace

Reading::Reading(const ConfigValue& config, const Family& family)
    : config_(config), family_(family) {
  for (const auto& [name, formula] : family.rules) slots_[name].formula = &formula;
  const ConfigValue& per_layer = config["per_layer_config"];
  if (per_layer.truthy() && !per_layer.is_object()) per_layer.fail("an object, indexed by layer");
  for (const ConfigValue& layer : per_layer.items()) {
    for (const ConfigValue& item : layer.items())
      if (!family.reads(item.key))
        reject("'per_layer_config' sets {}, which kvplan cannot vary by layer",
               in_quotes(item.key));
    overrides_by_layer_[blaming("per_layer_config", [&] { return parse_integer(layer.key); })] =
        &layer;
  }
}

void Reading::bind(std::string_view name, ConfigValue value) {
  Slot& slot = slots_[name];
  slot.value = std::move(value);
  slot.varies = true;
  ++bindings_;
}

void Reading::enter_layer(Count index) {
  bind("i", ConfigValue::of_count(index));
  const auto found = overrides_by_layer_.find(index);
  overrides_ = found == overrides_by_layer_.end() ? nullptr : found->second;
}

ConfigValue Reading::key(std::string_view path) {
  read_varying_ |= !overrides_by_layer_.empty();
  const ConfigValue* found = overrides_ ? overrides_->find(path) : nullptr;
  if (!found) found = find_path(config_, path);
  const auto fallback = found ? family_.defaults.end() : family_.defaults.find(path);
  if (fallback != family_.defaults.end()) {
    found = &fallback->second;
    used_defaults_.insert(fallback->first);
  }
  ConfigValue value = found ? *found : ConfigValue();
  value.key = path;
  return value;
}

const ConfigValue& Reading::rule(std::string_view name) {
  static const ConfigValue undefined;
  const auto found = slots_.find(name);
  if (found == slots_.end()) return undefined;
  Slot& slot = found->second;
  if (slot.formula && (slot.evaluated_at == 0 || (slot.varies && slot.evaluated_at != bindings_))) {
    if (!slot.expression) slot.expression = parse_expression(*slot.formula);
    const bool outer_varying = std::exchange(read_varying_, false);
    slot.value = evaluate(*slot.expression, [this](std::string_view word) {
      return names_rule(word) ? rule(word) : key(word);
    });
    slot.varies = std::exchange(read_varying_, outer_varying);
    slot.evaluated_at = bindings_;
  }
  read_varying_ |= slot.varies;
  return slot.value;
}

bool Reading::flag(std::string_view name, bool otherwise) {
  return slots_.contains(name) ? rule(name).truthy() : otherwise;
}

Count Reading::dimension(std::string_view name) { return rule(name).count(1, kMaxDimension); }

Count Reading::amount(std::string_view name, Count otherwise) {
  const ConfigValue& value = rule(name);
  return value.is_null() ? otherwise : value.count(0, kMaxAmount);
}

}  // namespace kvplan

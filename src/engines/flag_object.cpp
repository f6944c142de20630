#include "engines/flag_object.h"

#include <nlohmann/json.hpp>
#include <vector>

#include "core/errors.h"

namespace kvplan {

FlagFields flag_fields(const std::string& json) {
  constexpr std::size_t kMaxBytes = 4096;
  const auto root =
      json.size() <= kMaxBytes ? nlohmann::json::parse(json, nullptr, false) : nullptr;
  if (!root.is_object()) reject("needs a JSON object of up to 4,096 bytes, in single quotes");
  FlagFields fields;
  std::vector<std::pair<std::string, const nlohmann::json*>> objects{{"", &root}};
  while (!objects.empty()) {
    const auto [prefix, object] = objects.back();
    objects.pop_back();
    for (const auto& field : object->items()) {
      const nlohmann::json& value = field.value();
      if (value.is_object())
        objects.emplace_back(prefix + field.key() + ".", &value);
      else if (!value.is_null())
        fields[prefix + field.key()] = value.is_string() ? value.get<std::string>() : value.dump();
    }
  }
  return fields;
}

}  // namespace kvplan

#include "sources/embedded.h"

namespace kvplan {
namespace {

std::string take_packed_field(std::string_view& packed) {
  const std::string_view field = packed.substr(0, packed.find(EmbeddedPreset::kEnd));
  packed.remove_prefix(field.size() + 1);
  return std::string(field);
}

void unpack(std::string_view& packed, Yaml& value) {
  value.kind = static_cast<Yaml::Kind>(packed[0] - '0');
  packed.remove_prefix(1);
  value.key = take_packed_field(packed);
  value.scalar = take_packed_field(packed);
  while (packed[0] != EmbeddedPreset::kEnd) unpack(packed, value.children.emplace_back());
  packed.remove_prefix(1);
}

}  // namespace

Yaml EmbeddedPreset::parsed() const {
  Yaml document{.file = std::string(name)};
  std::string_view rest = packed;
  unpack(rest, document);
  return document;
}

const EmbeddedPreset* find_embedded(std::string_view folder, std::string_view name) {
  for (const EmbeddedPreset& preset : embedded_presets())
    if (preset.folder == folder && preset.name == name) return &preset;
  return nullptr;
}

std::vector<std::string> embedded_names(std::string_view folder) {
  std::vector<std::string> names;
  for (const EmbeddedPreset& preset : embedded_presets())
    if (preset.folder == folder) names.emplace_back(preset.name);
  return names;
}

}  // namespace kvplan

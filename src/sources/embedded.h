#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace kvplan {

// presets/<folder>/<name>.yaml, compiled into the binary.
struct EmbeddedPreset {
  std::string_view folder;
  std::string_view name;
  std::string_view text;
};
std::span<const EmbeddedPreset> embedded_presets();

inline const EmbeddedPreset* find_embedded(std::string_view folder, std::string_view name) {
  for (const EmbeddedPreset& preset : embedded_presets())
    if (preset.folder == folder && preset.name == name) return &preset;
  return nullptr;
}

inline std::vector<std::string> embedded_names(std::string_view folder) {
  std::vector<std::string> names;
  for (const EmbeddedPreset& preset : embedded_presets())
    if (preset.folder == folder) names.emplace_back(preset.name);
  return names;
}

}  // namespace kvplan

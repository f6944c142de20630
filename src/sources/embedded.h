#pragma once

#include <span>
#include <string_view>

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

}  // namespace kvplan

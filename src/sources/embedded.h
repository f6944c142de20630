#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sources/yaml.h"

namespace kvplan {

// presets/<folder>/<name>.yaml, compiled into the binary.
struct EmbeddedPreset {
  static constexpr char kEnd = '\x1f';

  std::string_view folder;
  std::string_view name;
  std::string_view text;
  // Its tree: a digit for the kind, then the key, the scalar and the children, each before kEnd.
  std::string_view packed;

  Yaml parsed() const;
};

std::span<const EmbeddedPreset> embedded_presets();
const EmbeddedPreset* find_embedded(std::string_view folder, std::string_view name);
std::vector<std::string> embedded_names(std::string_view folder);

}  // namespace kvplan

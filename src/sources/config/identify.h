#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sources/config/family.h"

namespace kvplan {

struct ConfigPart {
  const ConfigValue* config = nullptr;
  Family family;
};

struct Identity {
  std::vector<ConfigPart> parts;  // the wrappers, outermost first, and last the language model
  std::vector<std::string> notes;
};

// Which family reads each level of the file. Throws InputError where that would be a guess.
Identity identify(const ConfigValue& config, const std::optional<std::string>& chosen_family);

}  // namespace kvplan

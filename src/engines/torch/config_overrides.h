#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/model.h"

namespace kvplan {

// What a flag's JSON changes in config.json. Only a longer context leaves the model's shape alone.
struct ContextOverride {
  std::optional<Tokens> positions;           // max_position_embeddings
  std::optional<Tokens> original_positions;  // what YaRN stretches
  std::optional<double> factor;
  bool yarn = false;
};

// Throws InputError, naming the flag, for a field that could change anything else.
ContextOverride read_context_override(std::string_view flag, const std::string& json);

Model with_context_override(Model model, const ContextOverride& change);

}  // namespace kvplan

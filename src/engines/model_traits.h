#pragma once

#include <algorithm>

#include "core/engine_rules.h"
#include "core/model.h"

// What engines' rules ask about a model.

namespace kvplan {

inline bool has_routed_experts(const Model& model) {
  return std::ranges::any_of(model.layers,
                             [](const Layer& layer) { return layer.mlp.experts > 0; });
}

inline bool has_side_caches(const Model& model) {
  return std::ranges::any_of(model.layers,
                             [](const Layer& layer) { return !layer.side_caches.empty(); });
}

inline bool has_latent(const Model& model) {
  return std::ranges::any_of(
      model.layers, [](const Layer& layer) { return layer.attention && layer.attention->latent; });
}

// A state like Mamba's, as opposed to a compressor's buffer.
inline bool has_recurrent_state(const Model& model) {
  return std::ranges::any_of(model.layers, [](const Layer& layer) {
    return !layer.states.empty() && layer.states.front().kind != State::Kind::compressor;
  });
}

// Whether the model's family starts with one of the rule's names.
inline bool lists_family(const EngineRules& rules, std::string_view rule, const Model& model) {
  return std::ranges::any_of(
      rules.list(rule), [&](const std::string& name) { return model.family.starts_with(name); });
}

}  // namespace kvplan

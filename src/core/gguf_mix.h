#pragma once

#include <optional>
#include <string_view>

#include "core/model.h"

namespace kvplan {

// What llama-quantize makes of this model under one of its names, such as "q4_k_m"; nothing for
// any other name.
std::optional<WeightFormat> gguf_mix(const Model& model, std::string_view name);

}  // namespace kvplan

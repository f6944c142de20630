#pragma once

#include <optional>
#include <string>

#include "core/model.h"
#include "sources/checkpoint/gguf_header.h"

namespace kvplan {

// The model as llama.cpp reads it, with exact weights. The caller sets name, source and location.
// `family` reads it as that GGUF architecture.
Model model_from_gguf(const GgufHeader& header, const std::optional<std::string>& family);

}  // namespace kvplan

#pragma once

#include <optional>
#include <string>

#include "core/model.h"

namespace kvplan {

// Reads a config.json, a model folder, a GGUF file, or a Hugging Face URL, id or id@revision.
// `family` reads a config as that known model type.
Model load_model_source(const std::string& source, const std::optional<std::string>& family);

}  // namespace kvplan

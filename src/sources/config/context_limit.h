#pragma once

#include "core/model.h"
#include "sources/config/reading.h"

namespace kvplan {

// Sets the model's longest context as vLLM derives it, where the config has one.
void read_context_limit(Reading& language_model, Model& model);

}  // namespace kvplan

#pragma once

#include <string>

#include "core/model.h"
#include "sources/yaml.h"

namespace kvplan {

Model read_model_preset(const Yaml& document);

// Reads back as the same model.
std::string write_model_preset(const Model& model);

}  // namespace kvplan

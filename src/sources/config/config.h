#pragma once

#include <optional>
#include <string>

#include "core/model.h"

namespace kvplan {

constexpr Bytes kMaxConfigBytes = 32 * kMiB;  // for those who read the files

struct ConfigFiles {
  std::string config_json;
  std::optional<std::string> hf_quant_config_json;
};

// The model that a transformers config describes, with estimated weights, or InputError where its
// cache cannot be established. The caller sets name, source and location, and names the file in
// errors. `family` reads it as that known model type.
Model model_from_config(const ConfigFiles& files, const std::optional<std::string>& family);

}  // namespace kvplan

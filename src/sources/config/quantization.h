#pragma once

#include <vector>

#include "core/model.h"
#include "sources/config/layer_reader.h"

namespace kvplan {

// Sets the model's weight format and declared cache type from a `quantization_config`, or from the
// `quantization` object of hf_quant_config.json. `expert_dtype` is the config's key of that name.
void apply_quantization(const ConfigValue& settings, const ConfigValue& expert_dtype,
                        const std::vector<Matrix>& matrices, Model& model);

}  // namespace kvplan

#pragma once

#include <memory>
#include <optional>
#include <string>

#include "core/model.h"

namespace kvplan {

// The model as a PyTorch engine loads it: in 16 bits unless `float32` is asked for, and quantised
// on the way in where --quantization says so. The same pointer where nothing changes.
std::shared_ptr<const Model> served_weights(const std::shared_ptr<const Model>& model, bool float32,
                                            const std::optional<std::string>& quantization);

}  // namespace kvplan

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

// Throws InputError for a --load-format that changes what the weights take.
void refuse_quantizing_loader(const std::optional<std::string>& format);

// An EAGLE head, whose own config kvplan does not see: one dense layer of the model's width, a
// projection of its inputs and a short vocabulary, in 16 bits. Without the embedding.
Bytes eagle_head_bytes(const Model& model);

}  // namespace kvplan

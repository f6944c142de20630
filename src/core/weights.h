#pragma once

#include <string_view>

#include "core/model.h"

namespace kvplan {

// `mixer` and `key_value` of plain projections without biases.
LayerParameters projection_parameters(const Attention& attention, Count hidden_size);

// Tied parameters count once and draft layers not at all.
Count total_parameters(const Model& model);
Count active_parameters(const Model& model);  // those one token uses

Bytes layer_bytes(const LayerParameters& parameters, const WeightFormat& format);
Bytes outer_bytes(const OuterParameters& parameters, const WeightFormat& format);
Bytes estimated_weights_bytes(const Model& model);
Bytes weights_bytes(const Model& model);        // exact where known
double weights_correction(const Model& model);  // exact over estimated, to apply to any part

// bf16, fp32, fp8, int8, awq, gptq, int4, nvfp4, mxfp4, q8_0, 6bit ... Quantised types leave
// embeddings, the head and encoders in 16 bits, as checkpoints do.
WeightFormat parse_weight_format(std::string_view text);

// The weights recomputed in this format, whatever was known of their size.
Model with_weight_format(Model model, const WeightFormat& format);

}  // namespace kvplan

#pragma once

#include <string_view>

#include "core/model.h"

namespace kvplan {

// What-ifs on a model's shape. Projection weights follow the new shape.
Model with_attention(Model model, std::string_view variant);  // mha, gqa:8, mqa, mla, mla:256+32
Model with_window(Model model, Tokens window);

}  // namespace kvplan

#pragma once

#include "core/model.h"

namespace kvplan::testing {

// 2 x 2 heads x 64 x 2 bytes: 512 bytes a token.
inline Layer tiny_layer() {
  return {.attention = Attention{.query_heads = 4, .kv_heads = 2, .key_dim = 64, .value_dim = 64},
          .mlp = {.width = 16},
          .parameters = {.mixer = 4096, .key_value = 2048, .mlp = 384}};
}

inline Model tiny_model(std::vector<Layer> layers = std::vector(3, tiny_layer())) {
  return {.name = "tiny",
          .hidden_size = 8,
          .vocabulary = 16,
          .layers = std::move(layers),
          .outer = {.embedding = 128},
          .exact_weights_bytes = 64 * kKiB};
}

}  // namespace kvplan::testing

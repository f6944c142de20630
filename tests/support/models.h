#pragma once

#include <memory>
#include <random>

#include "core/query.h"
#include "core/weights.h"

namespace kvplan {

inline Layer dense_layer(const Attention& attention, Count hidden_size, Count mlp_width) {
  Layer layer{.attention = attention,
              .mlp = {mlp_width},
              .parameters = projection_parameters(attention, hidden_size)};
  layer.parameters.mlp = 3 * hidden_size * mlp_width;
  layer.parameters.other = 2 * hidden_size;
  return layer;
}

// The shape of Llama 3 8B: 128 KiB a token.
inline Model llama_shape() {
  constexpr Count kTable = Count{128'256} * 4096;
  return {.name = "llama",
          .family = "llama",
          .hidden_size = 4096,
          .vocabulary = 128'256,
          .max_context = 131'072,
          .layers = std::vector(32, dense_layer({32, 8, 128, 128}, 4096, 14'336)),
          .outer = {.embedding = kTable, .head = kTable, .other = 4096}};
}

inline Count pick(std::mt19937& random, std::initializer_list<Count> choices) {
  return *(choices.begin() + random() % choices.size());
}

// Full layers, alternating with windowed, chunked, indexed or recurrent ones.
inline Model random_model(std::mt19937& random) {
  Model model = llama_shape();
  const Count head_dim = pick(random, {64, 96, 128});
  Attention attention{32, pick(random, {1, 2, 8, 32}), head_dim, head_dim};
  if (attention.kv_heads == 1 && random() % 2 == 0) attention.latent = Latent{512, 64};
  const Layer full = dense_layer(attention, model.hidden_size, pick(random, {4096, 11'008}));
  Layer other = full;
  switch (random() % 5) {
    case 0:
      other.attention->chunked = true;
      [[fallthrough]];
    case 1:
      other.attention->window = pick(random, {128, 1000, 4096});
      break;
    case 2:
      other.side_caches = {{SideCache::Kind::indexer, 128, pick(random, {1, 4})}};
      break;
    case 3:
      other.attention.reset();
      other.states = {{State::Kind::gated_delta, 524'288, 4, 8192, 3}};
      break;
    default:
      break;
  }
  const Count period = pick(random, {2, 4, 6});
  model.layers.assign(pick(random, {12, 24, 31}), other);
  for (Count i = period - 1; i < std::ssize(model.layers); i += period) model.layers[i] = full;
  return model;
}

inline Query ideal_query(const Model& model, Bytes memory_bytes) {
  return {.model = std::make_shared<Model>(model),
          .gpu = {.title = "test GPU", .memory_bytes = memory_bytes, .bandwidth_gb_s = 3000},
          .engine = std::make_shared<EngineRules>()};
}

}  // namespace kvplan

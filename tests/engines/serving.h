#pragma once

#include <algorithm>

#include "core/shell.h"
#include "engines/engine.h"
#include "planning/fit.h"
#include "sources/catalog.h"
#include "support/catch.h"
#include "support/models.h"

namespace kvplan {

inline Query served_by(const std::string& engine, const Model& model, const std::string& gpu,
                       const std::string& args = "") {
  static Catalog catalog;
  return {.model = std::make_shared<Model>(model),
          .gpu = catalog.gpu(gpu),
          .engine = catalog.engine(engine),
          .engine_args = split_shell_words(args)};
}

inline Query with_pool(Query query, Bytes pool_bytes) {
  query.kv_pool_bytes = pool_bytes;
  return query;
}

inline Model qwen_shape(Count layers, Count hidden, Count heads, Count mlp_width, Tokens limit) {
  const Count table = 151'936 * hidden;
  return {.name = "qwen",
          .family = "qwen3",
          .hidden_size = hidden,
          .vocabulary = 151'936,
          .max_context = limit,
          .layers = std::vector(layers, dense_layer({heads, 8, 128, 128}, hidden, mlp_width)),
          .outer = {.embedding = table, .head = table}};
}
inline Model qwen3_8b_shape() { return qwen_shape(36, 4096, 32, 12'288, 40'960); }

// The cache of Qwen3.5 9B: 8 attention layers and 24 with state.
inline Model gated_delta_shape() {
  Model model = llama_shape();
  model.family = "qwen3_5";
  for (int i = 0; i < 32; ++i) {
    model.layers[i] = dense_layer({16, 4, 256, 256}, 4096, 12'288);
    if (i % 4 == 3) continue;
    model.layers[i].attention.reset();
    model.layers[i].states = {{State::Kind::gated_delta, 524'288, 2, 8192, 3}};
  }
  return model;
}

// Every other layer has a window of 128: 64 KiB a token in each half.
inline Model half_windowed_shape(const std::string& family) {
  Model model = llama_shape();
  model.family = family;
  for (int i = 0; i < 32; i += 2) model.layers[i].attention->window = 128;
  return model;
}

inline Model latent_experts_shape() {
  Model model = llama_shape();
  Layer layer = dense_layer({32, 1, 128, 128, Latent{512, 64}}, 4096, 1024);
  layer.mlp = {1024, 64, 4, 1024};
  layer.parameters.experts = Count{64} * 3 * 4096 * 1024;
  model.layers.assign(32, layer);
  return model;
}

inline Tokens served_tokens(const Query& query) {
  return deploy(query).expected.logged_tokens.value();
}

inline std::string launch_value(const Query& query, const std::string& flag) {
  const auto command = deploy(query).command;
  const auto at = std::ranges::find(command, flag);
  return at == command.end() ? "absent" : *(at + 1);
}

inline std::string why_refused(const Query& query) {
  try {
    return deploy(query).expected.refusal.value_or("starts");
  } catch (const InputError& error) {
    return error.what();
  }
}

inline bool refusal_names(const Query& query, const std::string& words) {
  UNSCOPED_INFO(why_refused(query));
  return why_refused(query).find(words) != std::string::npos;
}

}  // namespace kvplan

#pragma once

#include "core/shell.h"
#include "planning/fit.h"
#include "sources/catalog.h"
#include "support/models.h"

namespace kvplan::vllm_test {

inline Query query(const Model& model, const std::string& version, const std::string& args = "",
                   const std::string& gpu = "h100") {
  static Catalog catalog;
  return {.model = std::make_shared<Model>(model),
          .gpu = catalog.gpu(gpu),
          .engine = catalog.engine("vllm@" + version),
          .engine_args = split_shell_words(args)};
}

inline Plan in_pool(Query query, double gib) {
  query.kv_pool_bytes = scaled(kGiB, gib);
  return evaluate(query);
}

inline Plan llama(const std::string& version, const std::string& args,
                  const std::string& gpu = "h100") {
  return evaluate(query(llama_shape(), version, args, gpu));
}

inline std::string command(const Plan& plan) { return shell_line(plan.deployment.command); }

inline double concurrency(const Plan& plan) { return *plan.deployment.expected.logged_concurrency; }
inline Tokens tokens(const Plan& plan) { return *plan.deployment.expected.logged_tokens; }
inline std::string refusal(const Plan& plan) {
  return plan.deployment.expected.refusal.value_or("");
}
inline const std::vector<PageGroup>& groups(const Plan& plan) {
  return plan.deployment.expected.pools.at(0).groups;
}

// `count` layers, of which every `period`-th is `full` and the rest are `other`.
inline Model interleaved(Count count, Count period, const Layer& full, const Layer& other) {
  Model model = llama_shape();
  model.max_context = 1'048'576;
  model.layers.assign(count, other);
  for (Count i = period - 1; i < count; i += period) model.layers[i] = full;
  return model;
}

inline Model windowed(Count count, Count period, Attention attention, Tokens window,
                      bool chunked = false) {
  const Layer full = dense_layer(attention, 4096, 4096);
  attention.window = window;
  attention.chunked = chunked;
  return interleaved(count, period, full, dense_layer(attention, 4096, 4096));
}

inline Model gemma3_27b() { return windowed(62, 6, {32, 16, 128, 128}, 1024); }

// Three Gated DeltaNet layers to one of attention, as in Qwen3-Next and Qwen3.5.
inline Model delta_hybrid(Count count, Count kv_heads, Bytes state_element_bytes) {
  const Layer state{
      .states = {{State::Kind::gated_delta, Count{32} * 128 * 128, state_element_bytes, 8192, 3}}};
  return interleaved(count, 4, dense_layer({16, kv_heads, 256, 256}, 2048, 4096), state);
}

inline Model latent_stack(Count count) {
  const Layer layer = dense_layer({64, 1, 128, 128, Latent{512, 64}}, 4096, 4096);
  return interleaved(count, 1, layer, layer);
}

}  // namespace kvplan::vllm_test

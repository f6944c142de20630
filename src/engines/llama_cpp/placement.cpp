#include "engines/llama_cpp/placement.h"

#include <algorithm>
#include <numeric>

#include "core/errors.h"
#include "core/text.h"
#include "core/weights.h"

namespace kvplan::llama_cpp {
namespace {

void serve_side_caches(Layer& layer, const Query& query) {
  if (layer.side_caches.empty()) return;
  const EngineRules& rules = *query.engine;
  if (rules.lists("dense_families", query.model->family)) {
    layer.side_caches.clear();
    layer.attention->selected_tokens.reset();
  } else if (!rules.lists("side_cache_families", query.model->family)) {
    reject(
        "kvplan does not know how llama.cpp {} would store the {} cache of {}; use another "
        "engine or release",
        rules.version, kind_name(layer.side_caches[0]), in_quotes(query.model->name));
  }
  for (SideCache& side : layer.side_caches) side.entry_bytes.reset();
}

// Some releases give draft layers a cache even though they do not load them.
void cache_draft_layers(Model& model, const EngineRules& rules) {
  for (const Layer& draft : model.draft_layers) {
    Layer& layer = model.layers.emplace_back(Layer{.attention = draft.attention});
    if (rules.flag("draft_cache_slides")) layer.attention = model.layers.front().attention;
  }
  model.draft_layers.clear();
}

// The embedding table stays in host memory, but a tied one is loaded again as the output.
OuterParameters output_parameters(const Model& model) {
  const OuterParameters& outer = model.outer;
  const Count table = times(model.vocabulary, model.hidden_size);
  const Count tied = table > 0 ? std::min(table, outer.embedding) : outer.embedding;
  return {.embedding = outer.head == 0 ? tied : 0, .head = outer.head, .other = outer.other};
}

}  // namespace

Model served_model(const Query& query, std::vector<std::string>& notes) {
  const EngineRules& rules = *query.engine;
  Model model = *query.model;
  if (rules.lists("draft_cache_families", model.family)) cache_draft_layers(model, rules);
  const bool ignores_windows = rules.lists("no_window_families", model.family);
  const bool expands_latents = rules.lists("no_latent_families", model.family);
  bool lengthened = false;
  for (Layer& layer : model.layers) {
    for (State& state : layer.states) state.recurrent_element_bytes = 4;
    if (!layer.attention) continue;
    serve_side_caches(layer, query);
    Attention& attention = *layer.attention;
    if (ignores_windows && attention.window) {
      lengthened = lengthened || attention.window < model.max_context;
      attention.window.reset();
      attention.chunked = false;
    }
    if (expands_latents && attention.latent) {
      attention.kv_heads = attention.query_heads;
      attention.key_dim += attention.latent->rope_dim;
      attention.latent.reset();
    }
  }
  if (lengthened)
    notes.emplace_back("llama.cpp ignores this family's window and keeps every token.");
  if (model.outer.encoders > 0 && !model.weights_given)
    notes.emplace_back(
        "The vision or audio encoder is left out: llama.cpp loads it from --mmproj.");
  return model;
}

std::vector<Shard> place_layers(const Model& model, const Settings& settings) {
  // llama.cpp numbers the output as one layer more, and fills the GPUs from the end.
  const Count output = std::ssize(model.layers) + std::ssize(model.draft_layers);
  const Count offloaded = std::min(settings.gpu_layers.value_or(output + 1), output + 1);
  const Count first = output + 1 - offloaded;
  std::vector<float> bounds(settings.gpu_shares.begin(), settings.gpu_shares.end());
  std::partial_sum(bounds.begin(), bounds.end(), bounds.begin());
  for (float& bound : bounds) bound /= bounds.back();

  std::vector<Shard> shards(bounds.size(), {.first_stage = false, .last_stage = false});
  const auto shard_of = [&](Count index) -> Shard& {
    const float place = static_cast<float>(index - first) / static_cast<float>(offloaded);
    return shards.at(std::ranges::upper_bound(bounds, place) - bounds.begin());
  };
  for (Count index = first; index < std::ssize(model.layers); ++index) {
    Shard& shard = shard_of(index);
    Layer& layer = shard.layers.emplace_back(model.layers[index]);
    if (index < settings.host_expert_layers) layer.parameters.experts = 0;
    shard.weights_bytes += layer_bytes(layer.parameters, model.weight_format);
  }
  Shard& last = shard_of(output);
  last.last_stage = true;
  // A figure that the user gave is what the GPUs hold, so none of it is left on the host.
  last.outer = model.weights_given ? model.outer : output_parameters(model);
  last.weights_bytes += outer_bytes(last.outer, model.weight_format);

  std::erase_if(shards, [](const Shard& s) { return s.layers.empty() && !s.last_stage; });
  shards.front().first_stage = true;
  const double correction = weights_correction(model);
  for (Shard& shard : shards) shard.weights_bytes = scaled(shard.weights_bytes, correction);
  return shards;
}

}  // namespace kvplan::llama_cpp

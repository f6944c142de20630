#include <algorithm>

#include "core/text.h"
#include "sources/layer_set.h"
#include "sources/model_preset.h"
#include "sources/model_preset_terms.h"

namespace kvplan {
namespace {

using Entries = std::vector<std::string>;

template <typename Value>
void put(Entries& entries, std::string_view key, const Value& value) {
  entries.push_back(fmt::format("{}: {}", key, value));
}

std::string flow_map(const Entries& entries) { return "{" + join(entries) + "}"; }

// Only what differs from the defaults.
template <typename Owner, typename Fields>
Entries changed_fields(const Owner& owner, const Fields& fields, Entries entries = {}) {
  const Owner defaults;
  for (const auto& field : fields)
    if (owner.*field.member != defaults.*field.member) put(entries, field.key, owner.*field.member);
  return entries;
}

template <typename Owner, typename Fields>
void put_extra_parameters(Entries& entries, Owner actual, const Owner& plain,
                          const Fields& fields) {
  for (const auto& field : fields) actual.*field.member -= plain.*field.member;
  if (actual != Owner{}) put(entries, "extra_parameters", flow_map(changed_fields(actual, fields)));
}

std::string attention_text(const Attention& attention) {
  Entries entries;
  put(entries, "query_heads", attention.query_heads);
  if (!attention.latent) put(entries, "kv_heads", attention.kv_heads);
  put(entries, "head_dim", attention.key_dim);
  if (attention.value_dim != attention.key_dim) put(entries, "value_dim", attention.value_dim);
  if (attention.latent)
    put(entries, "latent", flow_map(changed_fields(*attention.latent, preset::kLatentFields)));
  if (attention.window) put(entries, attention.chunked ? "chunk" : "window", *attention.window);
  if (attention.caches != 1) put(entries, "caches", attention.caches);
  if (attention.selected_tokens) put(entries, "selected_tokens", *attention.selected_tokens);
  return flow_map(entries);
}

std::string part_text(const SideCache& side) {
  Entries entries;
  put(entries, "kind", kind_name(side));
  put(entries, "width", side.width);
  if (side.tokens_per_entry != 1) put(entries, "tokens_per_entry", side.tokens_per_entry);
  if (side.entry_bytes) put(entries, "entry_bytes", *side.entry_bytes);
  return flow_map(entries);
}

std::string part_text(const State& state) {
  return flow_map(
      changed_fields(state, preset::kStateFields, {fmt::format("kind: {}", kind_name(state))}));
}

std::string part_text(const std::string& text) { return yaml_scalar(text); }

template <typename Part>
void put_list(Entries& entries, std::string_view key, const std::vector<Part>& parts) {
  Entries items;
  for (const Part& part : parts) items.push_back(part_text(part));
  if (!parts.empty()) put(entries, key, "[" + join(items) + "]");
}

std::string layer_item(const Layer& layer, Count hidden_size, Entries entries = {}) {
  if (layer.attention) put(entries, "attention", attention_text(*layer.attention));
  put_list(entries, "side_caches", layer.side_caches);
  put_list(entries, "states", layer.states);
  const auto misfit = [&](bool gated) {
    const LayerParameters plain = preset::plain_parameters(layer, hidden_size, gated);
    return std::abs(plain.mlp + plain.experts - layer.parameters.mlp - layer.parameters.experts);
  };
  const bool gated = misfit(true) <= misfit(false);
  Entries mlp = changed_fields(layer.mlp, preset::kMlpFields);
  if (!gated) put(mlp, "gated", false);
  if (!mlp.empty() || entries.empty()) put(entries, "mlp", flow_map(mlp));
  put_extra_parameters(entries, layer.parameters,
                       preset::plain_parameters(layer, hidden_size, gated),
                       preset::kLayerParameterFields);
  return "  - " + join(entries, "\n    ");
}

void put_layers(Entries& lines, const Model& model) {
  std::vector<LayerKind> kinds = layer_kinds(model.layers);
  std::ranges::stable_sort(kinds, {}, [](const LayerKind& kind) { return kind.indices.size(); });
  put(lines, "layer_count", model.layers.size());
  lines.emplace_back(kinds.size() > 1
                         ? "layers:  # counted from 0; the entry without 'at' is all the others"
                         : "layers:  # all alike");
  for (const LayerKind& kind : kinds) {
    Entries place;
    if (&kind != &kinds.back()) put(place, "at", format_layer_set(kind.indices));
    lines.push_back(layer_item(kind.layer, model.hidden_size, place));
  }
  if (!model.draft_layers.empty()) lines.emplace_back("draft_layers:  # loaded for speculation");
  for (const Layer& layer : model.draft_layers)
    lines.push_back(layer_item(layer, model.hidden_size));
}

void put_weights(Entries& lines, const Model& model) {
  Entries weights;
  if (model.weight_format != WeightFormat{}) {
    put(weights, "format", yaml_scalar(model.weight_format.name));
    if (model.weight_format != WeightFormat{"fp16"})
      put(weights, "bits", flow_map(changed_fields(model.weight_format, preset::kBitFields)));
  }
  if (model.exact_weights_bytes)
    put(weights, "size", fmt::format("{}B", *model.exact_weights_bytes));
  if (model.weights_given) put(weights, "as_loaded", true);
  if (model.weights_recomputed) put(weights, "recomputed", true);
  if (!weights.empty()) put(lines, "weights", flow_map(weights));
}

}  // namespace

std::string write_model_preset(const Model& model) {
  Entries lines = {fmt::format("# {} parameters, counted from the shapes plus extra_parameters.",
                               format_parameters(total_parameters(model))),
                   "format: 1"};
  put(lines, "name", yaml_scalar(model.name));
  if (!model.family.empty()) put(lines, "family", yaml_scalar(model.family));
  if (!model.source.empty()) put(lines, "source", yaml_scalar(model.source));
  put_list(lines, "hub", model.hub_ids);
  put(lines, "hidden_size", model.hidden_size);
  put(lines, "vocabulary", model.vocabulary);
  if (model.max_context) put(lines, "max_context", *model.max_context);
  if (model.stated_context) put(lines, "stated_context", *model.stated_context);
  if (model.bidirectional_images) put(lines, "bidirectional_images", true);
  const bool tied = model.outer.head == 0;
  if (tied) put(lines, "tied_embeddings", true);
  put_layers(lines, model);
  put_extra_parameters(lines, model.outer, preset::plain_outer_parameters(model, tied),
                       preset::kOuterParameterFields);
  put_weights(lines, model);
  if (model.cache_dtype) put(lines, "cache_dtype", *model.cache_dtype);
  if (model.what_if) put(lines, "what_if", true);
  put_list(lines, "notes", model.notes);
  return join(lines, "\n") + "\n";
}

}  // namespace kvplan

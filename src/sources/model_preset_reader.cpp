#include <algorithm>

#include "core/cache_dtype.h"
#include "core/text.h"
#include "sources/layer_set.h"
#include "sources/model_preset.h"
#include "sources/model_preset_terms.h"

namespace kvplan {
namespace {

template <typename Owner, typename Fields, typename Parse>
Owner read_fields(const Yaml* map, Owner owner, const Fields& fields, const Parse& parse,
                  std::vector<std::string> other_keys = {}) {
  if (!map) return owner;
  for (const auto& field : fields) {
    other_keys.emplace_back(field.key);
    owner.*field.member = map->get(field.key, parse).value_or(owner.*field.member);
  }
  map->allow_keys(other_keys);
  return owner;
}

template <typename Owner, typename Fields>
Owner with_extra_parameters(const Yaml& map, Owner plain, const Fields& fields) {
  const Owner extra = read_fields(map.find("extra_parameters"), Owner{}, fields, parse_integer);
  for (const auto& field : fields)
    plain.*field.member = plus(plain.*field.member, extra.*field.member);
  return plain;
}

template <typename Part>
typename Part::Kind read_kind(const Yaml& map) {
  const std::vector<std::string> names(Part::kKindNames.begin(), Part::kKindNames.end());
  const auto found = std::ranges::find(names, lower_case(map.at("kind").text()));
  if (found == names.end()) map.at("kind").fail("expected one of " + join(names));
  return static_cast<typename Part::Kind>(found - names.begin());
}

const std::vector<Yaml>& optional_items(const Yaml& map, std::string_view key) {
  static const std::vector<Yaml> kNone;
  const Yaml* list = map.find(key);
  return list ? list->items() : kNone;
}

// A model's own limits may exceed any context that can be asked for.
Tokens parse_length_limit(std::string_view text) {
  const bool bare = text.find_first_not_of("0123456789") == std::string_view::npos;
  return bare ? parse_integer(text) : parse_tokens(text);
}

Attention read_attention(const Yaml& map) {
  map.allow_keys({"query_heads", "kv_heads", "head_dim", "value_dim", "latent", "window", "chunk",
                  "caches", "selected_tokens"});
  Attention attention;
  if (const Yaml* latent = map.find("latent"))
    attention.latent = read_fields(latent, Latent{}, preset::kLatentFields, parse_integer);
  attention.query_heads = map.at("query_heads").as(parse_count);
  attention.kv_heads =
      attention.latent && !map.find("kv_heads") ? 1 : map.at("kv_heads").as(parse_count);
  attention.key_dim = map.at("head_dim").as(parse_integer);
  attention.value_dim = map.get("value_dim", parse_count).value_or(attention.key_dim);
  attention.chunked = map.find("chunk") != nullptr;
  if (attention.chunked && map.find("window")) map.fail("give a window or a chunk, not both");
  attention.window = map.get(attention.chunked ? "chunk" : "window", parse_length_limit);
  attention.caches = map.get("caches", parse_integer).value_or(1);
  attention.selected_tokens = map.get("selected_tokens", parse_tokens);
  return attention;
}

Layer read_layer(const Yaml& map, Count hidden_size) {
  map.allow_keys({"at", "attention", "side_caches", "states", "mlp", "extra_parameters"});
  Layer layer;
  if (const Yaml* attention = map.find("attention")) layer.attention = read_attention(*attention);
  for (const Yaml& side : optional_items(map, "side_caches")) {
    side.allow_keys({"kind", "width", "tokens_per_entry", "entry_bytes"});
    layer.side_caches.push_back({read_kind<SideCache>(side), side.at("width").as(parse_count),
                                 side.get("tokens_per_entry", parse_count).value_or(1),
                                 side.get("entry_bytes", parse_count)});
  }
  for (const Yaml& state : optional_items(map, "states"))
    layer.states.push_back(read_fields(&state, State{read_kind<State>(state)}, preset::kStateFields,
                                       parse_integer, {"kind"}));
  const Yaml* mlp = map.find("mlp");
  layer.mlp = read_fields(mlp, Mlp{}, preset::kMlpFields, parse_integer, {"gated"});
  const bool gated = mlp == nullptr || mlp->get("gated", parse_bool).value_or(true);
  layer.parameters = with_extra_parameters(map, preset::plain_parameters(layer, hidden_size, gated),
                                           preset::kLayerParameterFields);
  blaming(map.where(), [&] { validate(layer); });
  return layer;
}

std::vector<Layer> read_layers(const Yaml& document, Count hidden_size) {
  const Count count = document.at("layer_count").as(parse_count);
  if (count > kMaxLayers)
    document.at("layer_count").fail(fmt::format("the limit is {}", with_commas(kMaxLayers)));
  std::vector<std::optional<Layer>> placed(count);
  std::optional<Layer> rest;
  for (const Yaml& kind : document.at("layers").items()) {
    const Layer layer = read_layer(kind, hidden_size);
    const Yaml* at = kind.find("at");
    if (!at) {
      if (rest) kind.fail("only one entry may leave out 'at' and stand for the other layers");
      rest = layer;
      continue;
    }
    const auto parse = [&] { return parse_layer_set(join(at->texts()), count); };
    for (const int index : blaming(at->where(), parse)) {
      if (placed[index]) at->fail(fmt::format("layer {} is described twice", index));
      placed[index] = layer;
    }
  }
  std::vector<Layer> layers;
  layers.reserve(count);
  for (const auto& layer : placed) {
    if (!layer && !rest)
      document.at("layers").fail(fmt::format("no entry describes layer {}", layers.size()));
    layers.push_back(layer ? *layer : *rest);
  }
  return layers;
}

double parse_bits(std::string_view text) {
  const double bits = parse_number(text);
  if (bits <= 0 || bits > 128) reject("{} is not a number of bits up to 128", in_quotes(text));
  return bits;
}

void read_weights(const Yaml& map, Model& model) {
  map.allow_keys({"format", "bits", "size", "as_loaded", "recomputed"});
  const Yaml* bits = map.find("bits");
  model.weight_format = bits ? read_fields(bits, WeightFormat{map.at("format").text()},
                                           preset::kBitFields, parse_bits)
                             : map.get("format", parse_weight_format).value_or(WeightFormat{});
  model.exact_weights_bytes = map.get("size", parse_bytes);
  model.weights_given = map.get("as_loaded", parse_bool).value_or(false);
  model.weights_recomputed = map.get("recomputed", parse_bool).value_or(false);
}

}  // namespace

Model read_model_preset(const Yaml& document) {
  check_format(document, 1);
  document.allow_keys({"format", "name", "family", "source", "hub", "hidden_size", "vocabulary",
                       "max_context", "stated_context", "bidirectional_images", "tied_embeddings",
                       "layer_count", "layers", "draft_layers", "extra_parameters", "weights",
                       "cache_dtype", "what_if", "notes"});
  Model model{.name = document.at("name").text(),
              .family = document.text_or("family"),
              .source = document.text_or("source")};
  if (const Yaml* hub = document.find("hub")) model.hub_ids = hub->texts();
  if (!model.hub_ids.empty()) model.location = model.hub_ids[0];
  model.hidden_size = document.at("hidden_size").as(parse_count);
  model.vocabulary = document.at("vocabulary").as(parse_integer);
  model.max_context = document.get("max_context", parse_length_limit);
  model.stated_context = document.get("stated_context", parse_length_limit);
  model.bidirectional_images = document.get("bidirectional_images", parse_bool).value_or(false);
  model.layers = read_layers(document, model.hidden_size);
  for (const Yaml& layer : optional_items(document, "draft_layers"))
    model.draft_layers.push_back(read_layer(layer, model.hidden_size));
  const bool tied = document.get("tied_embeddings", parse_bool).value_or(false);
  model.outer = with_extra_parameters(document, preset::plain_outer_parameters(model, tied),
                                      preset::kOuterParameterFields);
  if (const Yaml* weights = document.find("weights")) read_weights(*weights, model);
  if (const auto dtype = document.get("cache_dtype", parse_cache_dtype))
    model.cache_dtype = dtype->name;
  model.what_if = document.get("what_if", parse_bool).value_or(false);
  if (const Yaml* notes = document.find("notes")) model.notes = notes->texts();
  blaming(printable(document.file), [&] { validate(model); });
  return model;
}

}  // namespace kvplan

#include "core/reshape.h"

#include <algorithm>

#include "core/errors.h"
#include "core/text.h"
#include "core/weights.h"

namespace kvplan {
namespace {

Latent parse_latent(const std::string& size) {
  if (size.empty()) return {512, 64};
  const std::vector<std::string> parts = split(size, '+');
  if (parts.size() != 2) reject("write a latent as rank plus RoPE size, such as mla:256+32");
  return {parse_count(parts[0]), parts[1] == "0" ? 0 : parse_count(parts[1])};
}

Attention reshaped(Attention attention, std::string_view variant) {
  const std::vector<std::string> parts = split(lower_case(variant), ':');
  const std::string& kind = parts[0];
  const std::string size = parts.size() == 2 ? parts[1] : "";
  const std::optional<Latent> own_latent = std::exchange(attention.latent, std::nullopt);
  if (kind == "mla" && parts.size() <= 2) {
    attention.latent = parse_latent(size);
    if (own_latent) attention.latent->query_rank = own_latent->query_rank;
    attention.kv_heads = 1;
  } else if (kind == "gqa" && !size.empty()) {
    attention.kv_heads = parse_count(size);
  } else if ((kind == "mha" || kind == "mqa") && parts.size() == 1) {
    attention.kv_heads = kind == "mha" ? attention.query_heads : 1;
  } else {
    reject("{} is not an attention variant; use mha, gqa:N (N KV heads), mqa, mla or mla:256+32",
           in_quotes(variant));
  }
  return attention;
}

void require_attention(const Model& model) {
  if (std::ranges::none_of(model.layers, [](const Layer& l) { return l.attention.has_value(); }))
    reject("{} has no attention layers to reshape", in_quotes(model.name));
}

}  // namespace

Model with_attention(Model model, std::string_view variant) {
  require_attention(model);
  const Model before = model;
  for (auto* layers : {&model.layers, &model.draft_layers}) {
    for (Layer& layer : *layers) {
      if (!layer.attention) continue;
      // By difference, so that biases, gates and recurrent mixers keep their weights.
      const LayerParameters old = projection_parameters(*layer.attention, model.hidden_size);
      layer.attention = reshaped(*layer.attention, variant);
      const LayerParameters now = projection_parameters(*layer.attention, model.hidden_size);
      LayerParameters& p = layer.parameters;
      p.mixer = std::max<Count>(0, p.mixer + now.mixer - old.mixer);
      p.key_value = std::max<Count>(0, p.key_value + now.key_value - old.key_value);
    }
  }
  if (model.exact_weights_bytes)
    model.exact_weights_bytes = scaled(estimated_weights_bytes(model), weights_correction(before));
  validate(model);
  model.what_if = model.what_if || model.layers != before.layers;
  return model;
}

Model with_window(Model model, Tokens window) {
  require_attention(model);
  for (auto* layers : {&model.layers, &model.draft_layers}) {
    for (Layer& layer : *layers) {
      if (!layer.attention) continue;
      model.what_if =
          model.what_if || layer.attention->window != window || layer.attention->chunked;
      layer.attention->window = window;
      layer.attention->chunked = false;
    }
  }
  return model;
}

}  // namespace kvplan

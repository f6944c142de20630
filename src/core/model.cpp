#include "core/model.h"

#include <algorithm>

#include "core/cache.h"
#include "core/errors.h"
#include "core/weights.h"

namespace kvplan {
namespace {

void require_within(std::string_view what, Count value, Count least, Count most = kMaxTokens) {
  if (value < least || value > most)
    reject("{} is {}, but must be from {} to {}", what, value, least, with_commas(most));
}

void validate_attention(const Attention& attention) {
  require_within("the number of query heads", attention.query_heads, 1);
  require_within("the number of KV heads", attention.kv_heads, 1);
  if (attention.query_heads % attention.kv_heads != 0)
    reject("{} KV heads do not divide {} query heads", attention.kv_heads, attention.query_heads);
  require_within("the key head size", attention.key_dim, attention.latent ? 0 : 1);
  require_within("the value head size", attention.value_dim, 1);
  require_within("the number of caches in a layer", attention.caches, 0, kMaxLayers);
  if (attention.window) require_within("the window", *attention.window, 1, Tokens{1} << 40);
  if (attention.chunked && !attention.window) reject("a chunked layer needs a window");
  if (!attention.latent) return;
  require_within("the latent's rank", attention.latent->rank, 1);
  require_within("the latent's RoPE size", attention.latent->rope_dim, 0);
  require_within("the number of KV heads beside a latent", attention.kv_heads, 1, 1);
}

void require_parameters(std::initializer_list<Count> counts) {
  for (const Count count : counts) require_within("a parameter count", count, 0, Count{1} << 48);
}

}  // namespace

std::vector<LayerKind> layer_kinds(const std::vector<Layer>& layers) {
  std::vector<LayerKind> kinds;
  int index = 0;
  for (const Layer& layer : layers) {
    const auto known = std::ranges::find(kinds, layer, &LayerKind::layer);
    (known == kinds.end() ? kinds.emplace_back(LayerKind{layer}) : *known).indices.push_back(index);
    ++index;
  }
  return kinds;
}

std::string attention_name(const Attention& attention) {
  if (attention.latent) return "MLA";
  if (attention.kv_heads == attention.query_heads) return "MHA";
  return attention.kv_heads == 1 ? "MQA" : "GQA";
}

void validate(const Layer& layer) {
  if (layer.attention) validate_attention(*layer.attention);
  for (const SideCache& side : layer.side_caches) {
    require_within("a side cache's width", side.width, 1);
    require_within("a side cache's tokens per entry", side.tokens_per_entry, 1);
  }
  for (const State& state : layer.states) {
    require_within("the recurrent state's size", state.recurrent_elements, 0, Count{1} << 40);
    require_within("a state element's size in bytes", state.recurrent_element_bytes, 1, 8);
    require_within("the number of groups", state.groups, 0);
    require_within("the convolution's channel count", state.conv_channels, 0);
    require_within("the convolution's length", state.conv_taps, 0);
    require_within("the groups' channel count", state.group_channels, 0, state.conv_channels);
  }
  require_within("the MLP's width", layer.mlp.width, 0);
  require_within("an expert's width", layer.mlp.expert_width, 0);
  require_within("the number of experts", layer.mlp.experts, 0);
  require_within("the number of active experts", layer.mlp.active_experts, 0, layer.mlp.experts);
  const LayerParameters& p = layer.parameters;
  require_parameters({p.mixer, p.key_value, p.mlp, p.experts, p.other});
}

void validate(const Model& model) {
  require_within("the number of layers", std::ssize(model.layers), 1, kMaxLayers);
  require_within("the hidden size", model.hidden_size, 1);
  require_within("the vocabulary", model.vocabulary, 0);
  if (model.max_context)
    require_within("the longest context", *model.max_context, 1, Tokens{1} << 40);
  for (const Layer& layer : model.layers) validate(layer);
  for (const Layer& layer : model.draft_layers) validate(layer);
  const OuterParameters& outer = model.outer;
  require_parameters({outer.embedding, outer.head, outer.encoders, outer.other});
  if (cache_size(model.layers, 1, default_cache_dtype(model)).bytes() == 0)
    reject("no layer keeps a cache or a state, so there is nothing to plan");
  require_within("the weights' size in bytes", weights_bytes(model), 0, Bytes{1} << 50);
}

}  // namespace kvplan

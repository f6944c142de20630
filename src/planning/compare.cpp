#include "planning/compare.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/reshape.h"
#include "core/text.h"

namespace kvplan {

ComparisonRow comparison_row(Plan plan) {
  const std::shared_ptr<const Model> model = plan.deployment.model;
  ComparisonRow row{std::move(plan), layout_name(*model)};
  // Latents of different sizes need different labels.
  const auto& first = model->layers.front().attention;
  if (model->what_if && first && first->latent && token_elements(*first) != 512 + 64)
    row.attention += fmt::format(" ({}+{})", first->latent->rank, first->latent->rope_dim);
  if (row.plan.bytes_per_token == 0) return row;
  const Model mha = with_attention(*model, "mha");
  row.mha_factor =
      ratio(bytes_per_token(mha.layers, row.plan.deployment.dtype), row.plan.bytes_per_token);
  return row;
}

std::string layout_name(const Model& model) {
  std::vector<std::string> variants;
  std::vector<std::string> additions;
  const auto add = [](std::vector<std::string>& names, std::string_view name) {
    if (std::ranges::count(names, name) == 0) names.emplace_back(name);
  };
  for (const Layer& layer : model.layers) {
    if (const auto& attention = layer.attention) {
      const std::string name = attention_name(*attention);
      add(variants, name == "GQA" ? fmt::format("GQA-{}", attention->kv_heads) : name);
      if (attention->window) add(additions, attention->chunked ? "chunks" : "window");
    }
    for (const SideCache& side : layer.side_caches) add(additions, kind_name(side));
    for (const State& state : layer.states)
      if (state.kind != State::Kind::compressor) add(additions, "state");
  }
  if (!variants.empty()) additions.insert(additions.begin(), join(variants, "/"));
  return join(additions, " + ");
}

}  // namespace kvplan

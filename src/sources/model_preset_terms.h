#pragma once

// What the reader and the writer of model presets must agree on.

#include <array>
#include <string_view>

#include "core/model.h"
#include "core/weights.h"

namespace kvplan::preset {

template <typename Owner, typename Value = Count>
struct Field {
  std::string_view key;
  Value Owner::* member;
};

constexpr std::array kMlpFields = std::to_array<Field<Mlp>>({
    {"width", &Mlp::width},
    {"experts", &Mlp::experts},
    {"active_experts", &Mlp::active_experts},
    {"expert_width", &Mlp::expert_width},
});
constexpr std::array kLatentFields = std::to_array<Field<Latent>>({
    {"rank", &Latent::rank},
    {"rope_dim", &Latent::rope_dim},
    {"query_rank", &Latent::query_rank},
});
constexpr std::array kStateFields = std::to_array<Field<State>>({
    {"recurrent_elements", &State::recurrent_elements},
    {"recurrent_element_bytes", &State::recurrent_element_bytes},
    {"conv_channels", &State::conv_channels},
    {"conv_taps", &State::conv_taps},
    {"groups", &State::groups},
    {"group_channels", &State::group_channels},
});
constexpr std::array kLayerParameterFields = std::to_array<Field<LayerParameters>>({
    {"mixer", &LayerParameters::mixer},
    {"key_value", &LayerParameters::key_value},
    {"mlp", &LayerParameters::mlp},
    {"experts", &LayerParameters::experts},
    {"other", &LayerParameters::other},
});
constexpr std::array kOuterParameterFields = std::to_array<Field<OuterParameters>>({
    {"embedding", &OuterParameters::embedding},
    {"head", &OuterParameters::head},
    {"encoders", &OuterParameters::encoders},
    {"other", &OuterParameters::other},
});
constexpr std::array kBitFields = std::to_array<Field<WeightFormat, double>>({
    {"mixer", &WeightFormat::mixer_bits},
    {"mlp", &WeightFormat::mlp_bits},
    {"experts", &WeightFormat::expert_bits},
    {"embedding", &WeightFormat::embedding_bits},
    {"head", &WeightFormat::head_bits},
    {"encoders", &WeightFormat::encoder_bits},
    {"other", &WeightFormat::other_bits},
});

// Presets store parameters as the difference from these, so that they follow an edited shape.
inline LayerParameters plain_parameters(const Layer& layer, Count hidden_size, bool gated) {
  LayerParameters plain;
  if (layer.attention) plain = projection_parameters(*layer.attention, hidden_size);
  const Count matrices = gated ? 3 : 2;
  plain.mlp = times(matrices, hidden_size, layer.mlp.width);
  plain.experts = times(matrices, hidden_size, layer.mlp.expert_width, layer.mlp.experts);
  plain.other = times(hidden_size, plus(2, layer.mlp.experts));
  return plain;
}

inline OuterParameters plain_outer_parameters(const Model& model, bool tied) {
  const Count table = times(model.vocabulary, model.hidden_size);
  return {.embedding = table, .head = tied ? 0 : table, .other = model.hidden_size};
}

}  // namespace kvplan::preset

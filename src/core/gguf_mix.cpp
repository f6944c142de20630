#include "core/gguf_mix.h"

#include <algorithm>
#include <array>

namespace kvplan {
namespace {

// K-quants need rows that are a multiple of 256 long, and other matrices get a wider type.
struct GgmlType {
  double bits = 0;
  double unaligned_bits = bits;
  double for_rows_of(Count length) const { return length % 256 == 0 ? bits : unaligned_bits; }
};
constexpr GgmlType kQ80{8.5};
constexpr GgmlType kQ6K{6.5625, 8.5};
constexpr GgmlType kQ5K{5.5, 6};
constexpr GgmlType kQ4K{4.5, 5.5};
constexpr GgmlType kQ40{4.5};

// In a share of the layers, the value and down projections get the richer type.
struct GgufMix {
  std::string_view name;
  GgmlType usual;
  GgmlType head = kQ6K;
  GgmlType richer = usual;
  double richer_share = 0;

  double extra_bits(Count row_length) const {
    return richer_share * (richer.for_rows_of(row_length) - usual.for_rows_of(row_length));
  }
};
constexpr std::array kGgufMixes = std::to_array<GgufMix>({{"q8_0", kQ80, kQ80},
                                                          {"q6_k", kQ6K},
                                                          {"q5_k_m", kQ5K, kQ6K, kQ6K, 0.5},
                                                          {"q5_k_s", kQ5K},
                                                          {"q4_k_m", kQ4K, kQ6K, kQ6K, 0.5},
                                                          {"q4_k_s", kQ4K, kQ6K, kQ5K, 0.125},
                                                          {"q4_0", kQ40}});

// Over matrices that read the hidden state, but for a part that is stored otherwise.
class MeanBits {
 public:
  explicit MeanBits(double usual_bits) : usual_bits_(usual_bits) {}
  void add(Count parameters, Count part, double part_bits) {
    parameters_ = plus(parameters_, parameters);
    extra_bits_ += static_cast<double>(std::min(part, parameters)) * (part_bits - usual_bits_);
  }
  double value() const {
    return usual_bits_ + extra_bits_ / static_cast<double>(std::max<Count>(1, parameters_));
  }

 private:
  double usual_bits_;
  Count parameters_ = 0;
  double extra_bits_ = 0;
};

}  // namespace

std::optional<WeightFormat> gguf_mix(const Model& model, std::string_view name) {
  const auto* mix = std::ranges::find(kGgufMixes, name, &GgufMix::name);
  if (mix == kGgufMixes.end()) return std::nullopt;
  const Count hidden = model.hidden_size;
  const double usual_bits = mix->usual.for_rows_of(hidden);
  const auto richer_bits = [&](Count row_length) {
    return mix->usual.for_rows_of(row_length) + mix->extra_bits(row_length);
  };
  MeanBits mixer(usual_bits);
  MeanBits dense(usual_bits);
  MeanBits experts(usual_bits);
  for (const Layer& layer : model.layers) {
    const LayerParameters& p = layer.parameters;
    const Mlp& mlp = layer.mlp;
    mixer.add(plus(p.mixer, p.key_value), p.key_value / 2, richer_bits(hidden));
    dense.add(p.mlp, times(hidden, mlp.width), richer_bits(mlp.width));
    experts.add(p.experts, times(hidden, mlp.expert_width, mlp.experts),
                richer_bits(mlp.expert_width));
  }
  const double head_bits = mix->head.for_rows_of(hidden);
  return WeightFormat{.name = std::string(name),
                      .mixer_bits = mixer.value(),
                      .mlp_bits = dense.value(),
                      .expert_bits = experts.value(),
                      .embedding_bits = model.outer.head == 0 ? head_bits : usual_bits,
                      .head_bits = head_bits};
}

}  // namespace kvplan

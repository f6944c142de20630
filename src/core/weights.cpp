#include "core/weights.h"

#include <algorithm>
#include <array>

#include "core/errors.h"
#include "core/gguf_mix.h"
#include "core/text.h"

namespace kvplan {
namespace {

struct KnownFormat {
  std::string_view names;
  double bits = 16;
};

// AWQ and GPTQ keep a 16-bit scale and a 4-bit zero for 128 weights. gguf_mix refines the GGUF
// types for a model.
constexpr std::array kKnownFormats = std::to_array<KnownFormat>({
    {"bf16 bfloat16", 16},
    {"fp16 float16 f16 half", 16},
    {"fp32 float32 f32 float", 32},
    {"fp8 fp8_e4m3 float8", 8},
    {"mxfp8", 8.25},
    {"int8 w8a8", 8},
    {"int4 w4a16", 4.125},
    {"awq", 4.15625},
    {"gptq", 4.15625},
    {"nvfp4 fp4", 4.5},
    {"mxfp4", 4.25},
    {"q8_0", 8.5},
    {"q6_k", 6.5625},
    {"q5_k_m q5_k", 5.5},
    {"q5_k_s", 5.5},
    {"q4_k_m q4_k", 4.5},
    {"q4_k_s", 4.5},
    {"q4_0", 4.5},
});

WeightFormat uniform_format(const std::string& name, double bits) {
  const double unquantised_bits = std::max(bits, 16.0);
  return {name,
          bits,
          bits,
          bits,
          unquantised_bits,
          unquantised_bits,
          unquantised_bits,
          unquantised_bits};
}

Count parameters_beside_experts(const Model& model) {
  const OuterParameters& outer = model.outer;
  Count total = plus(outer.embedding, outer.head, outer.other);
  for (const Layer& layer : model.layers) {
    const LayerParameters& p = layer.parameters;
    total = plus(total, p.mixer, p.key_value, p.mlp, p.other);
  }
  return total;
}

Bytes stored_bytes(Count parameters, double bits) { return scaled(parameters, bits / 8); }

}  // namespace

LayerParameters projection_parameters(const Attention& a, Count hidden_size) {
  const Count output = times(a.query_heads, a.value_dim, hidden_size);
  if (!a.latent) {
    const Count key_value = times(hidden_size, a.kv_heads, plus(a.key_dim, a.value_dim));
    return {plus(times(hidden_size, a.query_heads, a.key_dim), output),
            a.caches > 0 ? key_value : 0};
  }
  const auto [rank, rope_dim, query_rank] = *a.latent;
  const Count query =
      times(query_rank > 0 ? query_rank : hidden_size, a.query_heads, plus(a.key_dim, rope_dim));
  const Count up = times(rank, a.query_heads, plus(a.key_dim, a.value_dim));
  return {plus(query, up, output), times(hidden_size, plus(query_rank, rank, rope_dim))};
}

Count total_parameters(const Model& model) {
  Count total = plus(parameters_beside_experts(model), model.outer.encoders);
  for (const Layer& layer : model.layers) total = plus(total, layer.parameters.experts);
  return total;
}

Count active_parameters(const Model& model) {
  Count total = parameters_beside_experts(model);
  for (const Layer& layer : model.layers)
    if (layer.mlp.experts > 0)
      total = plus(total, layer.parameters.experts / layer.mlp.experts * layer.mlp.active_experts);
  return total;
}

Bytes layer_bytes(const LayerParameters& p, const WeightFormat& format) {
  return plus(stored_bytes(plus(p.mixer, p.key_value), format.mixer_bits),
              stored_bytes(p.mlp, format.mlp_bits), stored_bytes(p.experts, format.expert_bits),
              stored_bytes(p.other, format.other_bits));
}

Bytes outer_bytes(const OuterParameters& p, const WeightFormat& format) {
  return plus(stored_bytes(p.embedding, format.embedding_bits),
              stored_bytes(p.head, format.head_bits), stored_bytes(p.encoders, format.encoder_bits),
              stored_bytes(p.other, format.other_bits));
}

Bytes estimated_weights_bytes(const Model& model) {
  Bytes total = outer_bytes(model.outer, model.weight_format);
  for (const Layer& layer : model.layers)
    total = plus(total, layer_bytes(layer.parameters, model.weight_format));
  return total;
}

Bytes weights_bytes(const Model& model) {
  return model.exact_weights_bytes ? *model.exact_weights_bytes : estimated_weights_bytes(model);
}

double weights_correction(const Model& model) {
  if (!model.exact_weights_bytes) return 1;
  return ratio(*model.exact_weights_bytes, std::max<Bytes>(1, estimated_weights_bytes(model)));
}

Model with_weight_format(Model model, const WeightFormat& format) {
  model.weight_format = gguf_mix(model, format.name).value_or(format);
  model.exact_weights_bytes.reset();
  model.weights_given = false;
  model.weights_recomputed = true;
  return model;
}

WeightFormat parse_weight_format(std::string_view text) {
  const std::string name = lower_case(trimmed(text));
  std::vector<std::string> canonical;
  for (const KnownFormat& known : kKnownFormats) {
    const std::vector<std::string> names = split(known.names, ' ');
    if (std::ranges::count(names, name) > 0) return uniform_format(names[0], known.bits);
    canonical.push_back(names[0]);
  }
  for (int bits = 1; bits <= 32; ++bits)
    if (name == fmt::format("{}bit", bits)) return uniform_format(name, bits);
  reject("{} is not a weight type; use {}, or 1bit to 32bit{}", in_quotes(text), join(canonical),
         did_you_mean(name, canonical));
}

}  // namespace kvplan

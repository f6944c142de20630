#include "sources/checkpoint/gguf_model.h"

#include <algorithm>
#include <map>

#include "core/errors.h"
#include "core/text.h"
#include "sources/checkpoint/gguf_layers.h"

namespace kvplan {
namespace {

// Where a tensor's parameters count, and which of the format's means it enters.
struct TensorPlace {
  Count& parameters;
  double WeightFormat::* bits;
};

bool has_part(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

TensorPlace place_in_layer(std::string_view role, bool matrix, LayerParameters& layer) {
  if (role.ends_with("exps") && !has_part(role, "norm"))
    return {layer.experts, &WeightFormat::expert_bits};
  if (!matrix || role.starts_with("ffn_gate_inp")) return {layer.other, &WeightFormat::other_bits};
  if (role.starts_with("ffn_") || role.starts_with("channel_mix"))
    return {layer.mlp, &WeightFormat::mlp_bits};
  const bool key_value =
      role == "attn_k" || role == "attn_v" || role == "attn_kv_a_mqa" || role == "attn_q_a";
  return {key_value ? layer.key_value : layer.mixer, &WeightFormat::mixer_bits};
}

TensorPlace place_outside(std::string_view role, OuterParameters& outer) {
  if (role == "token_embd" || role == "per_layer_token_embd")
    return {outer.embedding, &WeightFormat::embedding_bits};
  if (role == "output") return {outer.head, &WeightFormat::head_bits};
  return {outer.other, &WeightFormat::other_bits};
}

Layer& block_at(Model& model, Count index) {
  const Count layers = std::ssize(model.layers);
  if (index >= layers + std::ssize(model.draft_layers))
    reject("it has tensors for layer {}, beyond its block_count", index);
  return index < layers ? model.layers[index] : model.draft_layers[index - layers];
}

void read_gguf_weights(const std::vector<GgufTensor>& tensors, Model& model) {
  struct Sum {
    double WeightFormat::* bits;
    Count elements = 0;
    Bytes bytes = 0;
  };
  std::vector<Sum> sums;
  std::map<std::string_view, Bytes> bytes_by_type;
  Bytes total = 0;
  for (const GgufTensor& tensor : tensors) {
    const auto [layer, role] = parse_gguf_tensor_name(tensor.name);
    const bool matrix = tensor.elements > tensor.row_elements;
    const TensorPlace place = layer
                                  ? place_in_layer(role, matrix, block_at(model, *layer).parameters)
                                  : place_outside(role, model.outer);
    place.parameters = plus(place.parameters, tensor.elements);
    if (layer >= std::ssize(model.layers) || tensor.elements == 0) continue;

    if (role == "token_embd") model.vocabulary = tensor.elements / tensor.row_elements;
    auto sum = std::ranges::find(sums, place.bits, &Sum::bits);
    if (sum == sums.end()) sum = sums.insert(sum, {place.bits});
    sum->elements = plus(sum->elements, tensor.elements);
    total = plus(total, tensor.bytes);
    sum->bytes += tensor.bytes;
    bytes_by_type[tensor.type] += tensor.bytes;
  }
  if (model.vocabulary == 0)
    reject(
        "it has no token_embd tensor, so it is an adapter or a vocabulary; give the model's file");
  for (const Sum& sum : sums) model.weight_format.*sum.bits = 8 * ratio(sum.bytes, sum.elements);
  model.weight_format.name = std::ranges::max_element(bytes_by_type, {}, [](const auto& type) {
                               return type.second;
                             })->first;
  model.exact_weights_bytes = total;
}

// Which layers have experts shows only in their tensors.
Mlp read_gguf_mlp(const GgufKeys& keys, Count index, const LayerParameters& parameters) {
  const auto value = [&](std::string_view key) { return keys.of_layer(key, index).value_or(0); };
  const Count width = value("feed_forward_length");
  if (parameters.experts == 0 || value("expert_count") == 0)
    return {.width = parameters.mlp > 0 ? width : 0};
  const Count stated = value("expert_feed_forward_length");
  const Count expert_width = stated > 0 ? stated : width;
  const Count shared = std::max(value("expert_shared_feed_forward_length"),
                                times(expert_width, value("expert_shared_count")));
  return {.width = parameters.mlp > 0 ? shared : 0,
          .experts = value("expert_count"),
          .active_experts = value("expert_used_count"),
          .expert_width = expert_width};
}

}  // namespace

Model model_from_gguf(const GgufHeader& header, const std::optional<std::string>& family) {
  if (header.text("general.type") == "adapter") reject("is an adapter; give its base model");
  const GgufArchitecture architecture = find_gguf_architecture(header, family);
  const GgufKeys keys(header);
  if (keys.count("attention.causal") == 0)
    reject("its attention is not causal, so it holds no conversations; give a decoder's file");

  Model model;
  model.family = family.value_or(header.text("general.architecture"));
  model.hidden_size = keys.required("embedding_length");
  model.max_context = keys.required("context_length");
  read_gguf_layers(keys, architecture, model);
  read_gguf_weights(header.tensors, model);
  for (Count index = 0; index < keys.required("block_count"); ++index) {
    Layer& layer = block_at(model, index);
    layer.mlp = read_gguf_mlp(keys, index, layer.parameters);
  }

  if (!architecture.known)
    model.notes.push_back(fmt::format(
        "Architecture {} is unknown; its keys and tensors are those of plain attention.",
        in_quotes(model.family)));
  if (const GgufValue* window = keys.find("attention.sliding_window");
      window != nullptr && !architecture.has_windows && window->integers != std::vector<Count>{0})
    model.notes.emplace_back("llama.cpp ignores this file's sliding window, so kvplan does too.");
  validate(model);
  return model;
}

}  // namespace kvplan

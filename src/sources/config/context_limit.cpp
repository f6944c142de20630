#include "sources/config/context_limit.h"

#include <algorithm>
#include <optional>

#include "core/errors.h"

namespace kvplan {
namespace {

// Tokenizers, and some configs, write 1e30 for "no limit".
std::optional<Tokens> stated_limit(const ConfigValue& value) {
  if (value.is_null() || value.number > static_cast<double>(kMaxTokens)) return std::nullopt;
  return value.count(1, kMaxTokens);
}

std::optional<Tokens> unscaled_limit(Reading& reading) {
  if (const auto limit = stated_limit(reading.key("model_max_length"))) return limit;
  std::optional<Tokens> least;
  for (const char* key : {"max_position_embeddings", "n_positions", "max_seq_len", "seq_length",
                          "max_sequence_length", "max_seq_length", "seq_len"})
    if (const auto limit = stated_limit(reading.key(key)))
      least = std::min(*limit, least.value_or(*limit));
  return least;
}

Tokens scaled_limit(Tokens limit, const ConfigValue& rope) {
  const ConfigValue& factor = rope["factor"];
  if (factor.is_null()) return limit;
  if (factor.kind != ConfigValue::Kind::number || factor.number <= 0) factor.fail("more than 0");
  const std::string& type = rope.find("rope_type") ? rope["rope_type"].text : rope["type"].text;
  if (type == "su" || type == "longrope" || type == "llama3" || type == "proportional" ||
      type == "deepseek_llama_scaling")
    return limit;
  const Tokens base = type.ends_with("yarn")
                          ? stated_limit(rope["original_max_position_embeddings"]).value_or(0)
                          : limit;
  const double stretched =
      std::min(static_cast<double>(base) * factor.number, static_cast<double>(kMaxTokens));
  return std::max(limit, static_cast<Tokens>(stretched));
}

}  // namespace

void read_context_limit(Reading& language_model, Model& model) {
  model.max_context = unscaled_limit(language_model);
  if (!model.max_context || language_model.flag("ContextIsScaled")) return;
  const Tokens stated = *model.max_context;
  const auto stretch = [&](const ConfigValue& rope) {
    model.max_context = std::max(*model.max_context, scaled_limit(stated, rope));
    return *model.max_context > stated &&
           (rope["rope_type"].text == "yarn" || rope["type"].text == "yarn");
  };
  bool yarn = false;
  for (const char* key : {"rope_scaling", "rope_parameters"}) {
    const ConfigValue& rope = language_model.config()[key];
    yarn |= stretch(rope);
    for (const ConfigValue& of_layer_type : rope.items()) yarn |= stretch(of_layer_type);
  }
  if (yarn) model.stated_context = stated;
}

}  // namespace kvplan

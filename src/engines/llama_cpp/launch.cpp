#include "engines/llama_cpp/launch.h"

#include <algorithm>

#include "core/cache.h"
#include "core/text.h"
#include "engines/engine.h"

namespace kvplan::llama_cpp {
namespace {

std::optional<std::string> layer_refusal(const Layer& layer, const Settings& settings,
                                         const CacheDtype& dtype, const EngineRules& rules) {
  const Attention& attention = *layer.attention;
  if (attention.latent && settings.key_type != settings.value_type &&
      rules.flag("latent_needs_equal_types"))
    return "a latent cache needs -ctk and -ctv to be the same";
  if ((attention.latent || !layer.side_caches.empty()) &&
      (settings.key_type == "f8_e4m3" || settings.value_type == "f8_e4m3"))
    return "a latent or indexed cache cannot be f8_e4m3; use q8_0";

  const Count key_dim = attention.latent ? token_elements(attention) : attention.key_dim;
  const Count value_dim = attention.latent ? attention.latent->rank : attention.value_dim;
  const auto indivisible = [](std::string_view flag, const std::string& type, Count size) {
    return fmt::format("{} {} stores blocks of 32 values, which do not divide {}; use f16", flag,
                       type, size);
  };
  // Without flash attention a block may span heads.
  const Count key_row = settings.flash_attention ? key_dim : key_dim * attention.kv_heads;
  if (key_row % dtype.key.block_elements != 0)
    return indivisible("-ctk", settings.key_type, key_row);
  if (value_dim % dtype.value.block_elements != 0)
    return indivisible("-ctv", settings.value_type, value_dim);
  return std::nullopt;
}

std::vector<std::string> model_words(const Model& model) {
  if (!is_gguf_file(model))
    return {"-m", launch_name({.name = model.name.substr(model.name.rfind('/') + 1) + ".gguf"})};
  for (const std::string& id : model.hub_ids)
    if (model.location.starts_with(id + "/"))
      return {"-hf", id, "-hff", model.location.substr(id.size() + 1), "--no-mmproj"};
  return {"-m", launch_name(model)};
}

}  // namespace

std::optional<std::string> cache_type_refusal(const Model& model, const Settings& settings,
                                              const CacheDtype& dtype, const EngineRules& rules) {
  for (const std::string& type : {settings.key_type, settings.value_type})
    if (!rules.lists("cache_types", type))
      return fmt::format("it has no cache type {}; -ctk and -ctv take {}", in_quotes(type),
                         join(rules.list("cache_types")));
  if (dtype.value.block_elements > 1 && !settings.flash_attention)
    return fmt::format("-ctv {} needs flash attention; use -fa on, or -ctv f16",
                       settings.value_type);
  for (const Layer& layer : model.layers)
    if (layer.attention)
      if (auto refusal = layer_refusal(layer, settings, dtype, rules)) return refusal;
  return std::nullopt;
}

std::vector<std::string> launch_command(const Model& model, const Settings& settings,
                                        const Shape& shape) {
  std::vector<std::string> words = {"llama-server"};
  const auto add = [&](const std::vector<std::string>& more) {
    words.insert(words.end(), more.begin(), more.end());
  };
  add(model_words(model));
  add({"-c", std::to_string(shape.total_tokens), "-np", std::to_string(shape.slots),
       shape.unified ? "-kvu" : "-no-kvu", "-ctk", settings.key_type, "-ctv", settings.value_type,
       "-fa", settings.flash_attention ? "on" : "off", "-ub", std::to_string(settings.micro_batch),
       "-ngl", settings.gpu_layers ? std::to_string(*settings.gpu_layers) : "all"});
  if (settings.batch != Settings().batch) add({"-b", std::to_string(settings.batch)});
  if (settings.slot_tokens) add({"--kv-unified-per-slot", std::to_string(*settings.slot_tokens)});
  if (settings.full_windows) add({"--swa-full"});
  if (settings.embeddings) add({"--embeddings"});
  if (settings.host_expert_layers > 0)
    add({"-ncmoe",
         std::to_string(std::min(settings.host_expert_layers, std::ssize(model.layers)))});
  std::vector<std::string> shares;
  shares.reserve(settings.gpu_shares.size());
  for (const double share : settings.gpu_shares) shares.push_back(fmt::format("{}", share));
  if (shares.size() > 1) add({"-ts", join(shares, ",")});
  add(settings.length_flags);
  return words;
}

// Ollama names its GGUF files by their hash.
bool is_gguf_file(const Model& model) {
  return lower_case(model.location).ends_with(".gguf") ||
         model.location.find("sha256-") != std::string::npos;
}

}  // namespace kvplan::llama_cpp

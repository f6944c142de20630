#include "sources/config/identify.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/errors.h"
#include "core/text.h"
#include "sources/config/unread_keys.h"

namespace kvplan {
namespace {

constexpr std::string_view kUnknownWrapper = ".unknown_wrapper";

// clang-format off
constexpr std::array<std::string_view, 30> kEncoderTypes{
    "albert", "bert", "bert-generation", "big_bird", "camembert", "clip", "clip_vision_model", "data2vec-text", "deberta",
    "deberta-v2", "distilbert", "electra", "ernie", "esm", "eurobert", "megatron-bert", "modernbert", "mpnet", "nomic_bert",
    "rembert", "roberta", "roberta-prelayernorm", "roc_bert", "roformer", "siglip", "vit", "wav2vec2", "xlm-roberta",
    "xlm-roberta-xl", "xmod"};
constexpr std::array<std::string_view, 16> kEncoderDecoderTypes{
    "bart", "bigbird_pegasus", "blenderbot", "blenderbot-small", "florence2", "m2m_100", "marian", "mbart", "mt5", "mvp",
    "pegasus", "plbart", "prophetnet", "t5", "trocr", "whisper"};
// Draft models borrow the model_type of their target.
constexpr std::array kDraftClasses{
    "*DraftModel", "*DSparkModel", "*MTPModel", "*MTP", "*Eagle3", "Eagle*ForCausalLM", "DFlash*"};
// clang-format on

const ConfigValue* language_model_in(const ConfigValue& config) {
  for (const char* key : {"thinker_config", "text_config", "llm_config", "language_config"})
    if (config[key].is_object() && config[key].truthy()) return &config[key];
  return nullptr;
}

std::optional<Family> find_model_type(std::string_view type) {
  std::optional<Family> family = type.starts_with('.') ? std::nullopt : find_family(type);
  return family && (family->is_decoder() || family->is_wrapper()) ? family : std::nullopt;
}

std::string_view model_class(const ConfigValue& config) {
  const auto classes = config["architectures"].items();
  return classes.empty() ? std::string_view() : classes.front().text;
}

std::string quoted_keys(std::vector<std::string> keys) {
  for (std::string& key : keys) key = in_quotes(key);
  return join(keys);
}

// The family that makes most use of these keys; a well-known one where several do.
std::string nearest_family(const std::vector<std::string>& keys) {
  std::vector<std::string> names{"llama",       "mistral",     "gpt2",
                                 "deepseek_v3", "gemma3_text", "qwen3_next"};
  for (std::string& name : family_names()) names.push_back(std::move(name));
  std::string nearest = names.front();
  int most = 0;
  for (const std::string& name : names) {
    const std::optional<Family> family = find_model_type(name);
    if (!family || !family->is_decoder()) continue;
    int use = 0;
    for (const std::string& key : keys)
      if (family->reads(key)) use += family->defaults.contains(key) ? 3 : 2;
    if (use > most) nearest = name;
    most = std::max(most, use);
  }
  return nearest;
}

[[noreturn]] void refuse_to_guess(std::string_view cause, const std::vector<std::string>& keys) {
  reject(
      "{0}. If the model is laid out like a known family, say which, as in --as {1}; otherwise "
      "write a preset with `kvplan import MODEL --as {1}` and edit it",
      cause, nearest_family(keys));
}

void reject_non_decoders(const ConfigValue& config) {
  constexpr std::string_view kScope = "kvplan plans for decoder-only language models";
  const std::string& type = config["model_type"].text;
  if (config.find("peft_type")) {
    const std::string& base = config["base_model_name_or_path"].text;
    reject("this describes an adapter, not a model; give its base model{}",
           base.empty() ? "" : ", " + in_quotes(base));
  }
  const std::string class_name(model_class(config));
  if (config["draft_vocab_size"].truthy() || config["speculators_config"].truthy() ||
      matches_any(kDraftClasses, class_name))
    reject("this model only drafts tokens for another; give the model that it drafts for");
  if (config["is_encoder_decoder"].truthy() || std::ranges::count(kEncoderDecoderTypes, type) > 0)
    reject("{} is an encoder-decoder model, whose cache depends on two lengths; {}",
           in_quotes(type), kScope);
  if (std::ranges::count(kEncoderTypes, type) > 0 ||
      class_name.find("Bidirectional") != std::string::npos ||
      config["is_causal"].equals(ConfigValue::of_flag(false)))
    reject("{} here is an encoder, which keeps no cache; {}", in_quotes(type), kScope);
}

void reject_unexplained(std::string_view subject, const std::vector<std::string>& keys) {
  if (!keys.empty())
    refuse_to_guess(
        fmt::format("{}, and these keys could change its cache: {}", subject, quoted_keys(keys)),
        keys);
}

// Code that kvplan has not seen may window some layers or all, so the file must say which.
void require_plain_decoder(const ConfigValue& config, const Family& plain) {
  const ConfigValue& type = config["model_type"];
  const std::string unknown =
      type.truthy() ? fmt::format("the model type {} is unknown", in_quotes(type.text))
                    : "the file has no 'model_type'";
  std::vector<std::string> keys = unexplained_keys(config, plain);
  if (config["sliding_window"].truthy() && !config["layer_types"].truthy() &&
      !config["use_sliding_window"].equals(ConfigValue::of_flag(false)))
    keys.emplace_back("sliding_window");
  if (std::ranges::any_of(config["layer_types"].items(), [](const ConfigValue& layer) {
        return layer.text != "full_attention" && layer.text != "sliding_attention";
      }))
    keys.emplace_back("layer_types");
  reject_unexplained(unknown, keys);
  if (!config.find("hidden_size"))
    reject("{}, and it gives no 'hidden_size'; is this a model's config.json?", unknown);
  for (const ConfigValue& name : config["architectures"].items())
    if (!name.text.ends_with("ForCausalLM") && !name.text.ends_with("LMHeadModel"))
      refuse_to_guess(fmt::format("{}, and {} may not be a decoder", unknown, in_quotes(name.text)),
                      {});
}

Family chosen_model_type(const std::string& typed) {
  if (std::optional<Family> family = find_model_type(lower_case(typed))) return *family;
  std::vector<std::string> names = family_names();
  std::erase_if(names, [](const std::string& name) { return name.starts_with('.'); });
  reject("--as names a model type such as llama, qwen3_moe or deepseek_v3, and {} is none{}",
         in_quotes(typed), did_you_mean(typed, names));
}

Family family_by_name(std::string_view name) { return find_family(name).value(); }

// For files whose model_type is missing or misleads.
std::optional<Family> family_without_type(const ConfigValue& config) {
  if (model_class(config).ends_with("ForCausalLM")) return find_model_type(model_class(config));
  if (config.find("model_type") || !config.find("dim") || !config.find("hidden_dim"))
    return std::nullopt;
  Family family = family_by_name("mistral_params");
  reject_unexplained("the file is in Mistral's own format", unexplained_keys(config, family));
  return family;
}

// The family of one level of the file, within the wrappers found so far.
Family family_of(const ConfigValue& config, Identity& identity) {
  const std::string type = lower_case(config["model_type"].text);
  const bool wraps = language_model_in(config) != nullptr;
  const ConfigPart* wrapper = identity.parts.empty() ? nullptr : &identity.parts.back();
  const bool known_wrapper = wrapper != nullptr && wrapper->family.name != kUnknownWrapper;
  if (wrapper && wrapper->config == &config) return family_by_name(wrapper->family.text);

  if (!wraps) {
    if (std::optional<Family> family = family_without_type(config)) return *family;
  }
  if (std::optional<Family> family = find_model_type(type)) {
    if (family->is_decoder())
      return wraps && !config.find("hidden_size") ? family_by_name(kUnknownWrapper) : *family;
    return known_wrapper && !wraps ? family_by_name(wrapper->family.text) : *family;
  }
  if (known_wrapper && (type.empty() || type.starts_with(wrapper->family.name)))
    return family_by_name(wrapper->family.text);

  Family family = family_by_name(wraps ? kUnknownWrapper : ".unknown");
  if (wrapper && !known_wrapper)
    refuse_to_guess(fmt::format("the model type {} is unknown, and so is its language model's, {}",
                                in_quotes((*wrapper->config)["model_type"].text), in_quotes(type)),
                    unread_cache_keys(config, family));
  if (!wraps) require_plain_decoder(config, family);
  identity.notes.push_back(fmt::format(
      "The model type {} is unknown; it is read as {}, since no key says otherwise. Weights from "
      "its config are rough.",
      in_quotes(type),
      wraps ? "a wrapper that leaves its language model alone" : "a plain transformer"));
  return family;
}

void account_for_keys(const ConfigPart& part, bool chosen, Identity& identity) {
  std::vector<std::string> unread = unread_cache_keys(*part.config, part.family);
  if (const ConfigValue* inner = language_model_in(*part.config); inner && part.family.is_wrapper())
    std::erase_if(unread, [&](const std::string& key) { return inner->find(key) != nullptr; });
  if (unread.empty()) return;
  const std::string cause = fmt::format(
      "{} can change what a model needs, but {} has no such setting", quoted_keys(unread),
      part.family.name.starts_with('.') ? "a wrapper" : part.family.name);
  if (!chosen) refuse_to_guess(cause, unread);
  identity.notes.push_back(fmt::format("Ignored: {}.", cause));
}

}  // namespace

Identity identify(const ConfigValue& config, const std::optional<std::string>& chosen_family) {
  std::optional<Family> chosen;
  if (chosen_family) chosen = chosen_model_type(*chosen_family);
  Identity identity;
  for (const ConfigValue* level = &config; level;) {
    reject_non_decoders(*level);
    const ConfigValue* inner = language_model_in(*level);
    // A chosen decoder waits for the language model's level.
    const bool choose = chosen && (chosen->is_wrapper() || inner == nullptr);
    ConfigPart part{level,
                    choose ? *std::exchange(chosen, std::nullopt) : family_of(*level, identity)};
    if (chosen && part.family.is_decoder()) part.family = family_by_name(kUnknownWrapper);
    const bool wraps = part.family.is_wrapper();
    // Older wrappers keep the language model's keys at their own level.
    const bool flat = wraps && inner == nullptr;
    if (flat && !level->find("hidden_size"))
      reject("a {} config describes its language model under 'text_config', which is missing",
             part.family.name);
    if (!flat) account_for_keys(part, chosen_family.has_value(), identity);
    identity.parts.push_back(std::move(part));
    if (!flat) level = wraps ? inner : nullptr;
  }
  return identity;
}

}  // namespace kvplan

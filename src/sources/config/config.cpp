#include "sources/config/config.h"

#include "core/errors.h"
#include "core/text.h"
#include "sources/config/context_limit.h"
#include "sources/config/identify.h"
#include "sources/config/layer_reader.h"
#include "sources/config/quantization.h"
#include "sources/config/unread_keys.h"

namespace kvplan {
namespace {

constexpr Count kMaxDraftLayers = 64;

void heed_remarks(Reading& rules, Model& model) {
  if (rules.flag("Refusal")) reject("{}", rules.rule("Refusal").text);
  if (rules.flag("Note")) model.notes.push_back(rules.rule("Note").text);
}

std::vector<Matrix> read_layers(Reading& rules, Model& model) {
  const Count layers = rules.rule("Layers").count(1, kMaxLayers);
  const Count drafts =
      rules.flag("DraftLayers") ? rules.rule("DraftLayers").count(1, kMaxDraftLayers) : 0;
  const ConfigValue& types = rules.config()["layer_types"];
  if (const Count listed = std::ssize(types.items());
      !types.is_null() && listed != layers && listed != layers + drafts)
    types.fail(fmt::format("a list of {}, one for each layer", layers));

  std::vector<Matrix> matrices;
  Count last_attention = layers - 1;
  for (Count index = 0; index < layers; ++index) {
    model.layers.push_back(read_layer(rules, index, false, matrices));
    if (model.layers.back().attention) last_attention = index;
  }
  if (drafts > 0) {
    std::vector<Matrix> unused;
    Layer draft = read_layer(rules, last_attention, true, unused);
    // It projects a hidden state and the next token's embedding into one.
    draft.parameters.mixer =
        plus(draft.parameters.mixer, times(2, model.hidden_size, model.hidden_size));
    model.draft_layers.assign(static_cast<std::size_t>(drafts), draft);
  }
  return matrices;
}

// Vision and audio towers, and what joins them to the language model.
Count encoder_parameters(Reading& wrapper, Model& model) {
  Count total = 0;
  const ConfigValue text_hidden = ConfigValue::of_count(model.hidden_size);
  wrapper.bind("TextHidden", text_hidden);
  for (const auto& [key, usual] : wrapper.family().towers) {
    const ConfigValue& config = wrapper.config()[key];
    if (!config.is_object()) continue;
    std::optional<Family> family = find_family(config["model_type"].text);
    if (!family || !family->is_tower()) family = find_family(usual);
    Reading tower(config, family.value());
    tower.bind("TextHidden", text_hidden);
    blaming(key, [&] {
      heed_remarks(tower, model);
      total = plus(total, tower.amount("Parameters"));
      if (key != "vision_config") return;
      wrapper.bind("VisionWidth", tower.rule("Width"));
      total = plus(total, wrapper.amount("Projector"));
    });
  }
  return plus(total, wrapper.amount("Encoders"));
}

void read_outer_parameters(Reading& rules, const Identity& identity, Model& model) {
  bool tied = rules.flag("Tied");
  model.outer.encoders = encoder_parameters(rules, model);
  for (auto part = identity.parts.rbegin() + 1; part != identity.parts.rend(); ++part) {
    Reading wrapper(*part->config, part->family);
    wrapper.bind("TextTied", ConfigValue::of_flag(tied));
    tied = wrapper.flag("Tied");
    model.outer.encoders = plus(model.outer.encoders, encoder_parameters(wrapper, model));
  }
  const ConfigPart& outermost = identity.parts.front();
  for (const std::string& key : unread_encoder_keys(*outermost.config, outermost.family))
    model.notes.push_back(
        fmt::format("The weights leave out the encoder in {}; give their size with --weights.",
                    in_quotes(key)));
  const Count table = times(model.vocabulary, rules.amount("EmbeddingWidth", model.hidden_size));
  model.outer.embedding = plus(table, rules.amount("Tables"));
  model.outer.head = tied ? 0 : table;
  model.outer.other =
      plus(times(rules.amount("NormVectors", 1), model.hidden_size), rules.amount("OuterExtras"));
}

// Nested configs leave out their defaults as a matter of course; a whole file seldom does. One of
// another type more likely spells those keys differently, and a model's own code has its own.
void account_for_defaults(const Reading& rules, bool nested, Model& model) {
  std::vector<std::string> keys;
  for (const char* key : {"num_hidden_layers", "n_layer", "n_layers", "num_layers", "hidden_size",
                          "n_embd", "d_model", "num_attention_heads", "n_head", "n_heads"})
    if (rules.used_default(key)) keys.emplace_back(key);
  if (!keys.empty() && rules.config()["auto_map"]["AutoConfig"].truthy())
    reject("the file leaves {} to the model's own code; copy the defaults from there into it",
           join(keys));
  if (nested) return;
  const std::string& family = rules.family().name;
  const bool foreign = lower_case(rules.config()["model_type"].text) != family;
  if (foreign && !keys.empty())
    reject("read as {}, the file lacks {}; add what is missing, or choose another family", family,
           join(keys));
  if (rules.used_default("num_key_value_heads")) keys.emplace_back("num_key_value_heads");
  for (const char* key : {"head_dim", "sliding_window", "kv_lora_rank"})
    if (foreign && rules.used_default(key)) keys.emplace_back(key);
  if (!keys.empty())
    model.notes.push_back(
        fmt::format("The config omits {}; {}'s defaults stand in.", join(keys), family));
}

void read_weight_format(const ConfigFiles& files, const Identity& identity,
                        const std::vector<Matrix>& matrices, Model& model) {
  ConfigValue settings;
  for (const ConfigPart& part : identity.parts) {
    for (const char* key : {"quantization_config", "compression_config", "quantization"})
      if (!settings.truthy() && (*part.config)[key].is_object()) settings = (*part.config)[key];
    for (const char* key : {"dtype", "torch_dtype"})
      if (const std::string& dtype = (*part.config)[key].text; dtype.ends_with("float16"))
        model.weight_format.name = dtype.ends_with("bfloat16") ? "bf16" : "fp16";
  }
  if (!settings.truthy() && files.hf_quant_config_json)
    settings = blaming("hf_quant_config.json",
                       [&] { return parse_config_json(*files.hf_quant_config_json); });
  if (settings["quantization"].is_object()) settings = ConfigValue(settings["quantization"]);
  if (settings.truthy())
    apply_quantization(settings, (*identity.parts.back().config)["expert_dtype"], matrices, model);
}

}  // namespace

Model model_from_config(const ConfigFiles& files, const std::optional<std::string>& family) {
  const ConfigValue config = parse_config_json(files.config_json);
  Identity identity = identify(config, family);
  const ConfigPart& language_model = identity.parts.back();
  Reading rules(*language_model.config, language_model.family);

  Model model;
  const std::string& outer_family = identity.parts.front().family.name;
  model.family =
      outer_family.starts_with('.') ? printable(config["model_type"].text) : outer_family;
  model.notes = identity.notes;
  for (const ConfigPart& part : identity.parts) {
    Reading level(*part.config, part.family);
    heed_remarks(level, model);
  }
  model.hidden_size = rules.dimension("Hidden");
  model.vocabulary = rules.dimension("Vocabulary");
  model.bidirectional_images = rules.flag("BidirectionalImages");
  const std::vector<Matrix> matrices = read_layers(rules, model);
  read_outer_parameters(rules, identity, model);
  read_context_limit(rules, model);
  read_weight_format(files, identity, matrices, model);
  if (rules.flag("CacheDtype")) model.cache_dtype = rules.rule("CacheDtype").text;
  account_for_defaults(rules, identity.parts.size() > 1, model);
  validate(model);
  return model;
}

}  // namespace kvplan

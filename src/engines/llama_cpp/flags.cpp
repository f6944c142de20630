#include "engines/llama_cpp/flags.h"

#include <algorithm>

#include "core/text.h"
#include "engines/engine.h"
#include "engines/flags.h"
#include "engines/llama_cpp/words.h"

namespace kvplan::llama_cpp {
namespace {

constexpr Count kMostGpus = 16;

// llama-server stops at the first other character, and so would take 32k for 32.
Count parse_amount(const std::string& text) {
  if (text.find_first_not_of("0123456789") != std::string::npos)
    reject("llama-server takes plain digits here, not {}", in_quotes(text));
  return parse_integer(text) == 0 ? 0 : parse_count(text);
}

std::vector<double> parse_shares(std::string text) {
  std::ranges::replace(text, '/', ',');
  std::vector<double> shares;
  for (const std::string& part : split(text, ',')) shares.push_back(parse_number(part));
  // They are added up in single precision, as llama.cpp does.
  const auto [least, most] = std::ranges::minmax(shares);
  if (least < 0 || most < 1e-12 || most > 1e12)
    reject("{} should be proportions such as 3,1", in_quotes(text));
  return shares;
}

// Flags that mean something only together, or beside kvplan's options.
struct Loose {
  std::optional<std::string> key_type, value_type, split_mode, devices, rope_scaling;
  std::optional<double> rope_scale;
  std::optional<Tokens> original_tokens;
  bool cache_on_gpu = true;
};

template <typename Value, typename Given>
void update(Value& value, const std::optional<Given>& given) {
  if (given) value = *given;
}
template <typename Value>
void update(std::optional<Value>& value, const std::optional<Value>& given) {
  if (given) value = given;
}

void read_flags(Flags flags, const EngineRules& rules, Settings& settings, Loose& loose) {
  update(settings.total_tokens, flags.parsed({"-c", "--ctx-size"}, parse_amount));
  settings.whole_command |= flags.is_whole_command();
  if (flags.list({"-fitt", "--fit-target", "-fitc", "--fit-ctx"})) settings.usual_fit = false;
  if (const auto words = flags.list({"-fit", "--fit"}); words && !words->empty())
    settings.usual_fit &= blaming("--fit", [&] { return parse_switch(words->front()); });
  if (const auto slots = flags.integer({"-np", "--parallel"})) {
    if (*slots == 0 || *slots > kMaxTokens) reject("-np {} is no number of slots", *slots);
    settings.slots = *slots > 0 ? slots : std::nullopt;
  }
  update(settings.unified, flags.toggle({"-kvu", "--kv-unified"}, {"-no-kvu", "--no-kv-unified"}));
  if (rules.flag("slot_length_flag"))
    update(settings.slot_tokens, flags.count({"--kv-unified-per-slot"}));
  update(loose.key_type, flags.text({"-ctk", "--cache-type-k"}));
  update(loose.value_type, flags.text({"-ctv", "--cache-type-v"}));
  if (const auto words = flags.list({"-fa", "--flash-attn"}))
    settings.flash_attention = words->empty() || words->front() == "auto" ||
                               words->front() == "-1" ||
                               blaming("-fa", [&] { return parse_switch(words->front()); });
  update(settings.full_windows, flags.toggle({"--swa-full"}));
  update(settings.embeddings, flags.toggle({"--embedding", "--embeddings"}));
  update(settings.batch, flags.count({"-b", "--batch-size"}));
  update(settings.micro_batch, flags.parsed({"-ub", "--ubatch-size"}, parse_amount));

  if (const auto layers = flags.text({"-ngl", "--gpu-layers", "--n-gpu-layers"})) {
    const bool all = layers == "all" || layers == "auto" || layers->starts_with('-');
    settings.gpu_layers.reset();
    if (!all) settings.gpu_layers = blaming("-ngl", [&] { return parse_amount(*layers); });
  }
  update(settings.host_expert_layers, flags.parsed({"-ncmoe", "--n-cpu-moe"}, parse_amount));
  if (flags.toggle({"-cmoe", "--cpu-moe"}).value_or(false))
    settings.host_expert_layers = kMaxLayers;
  update(loose.cache_on_gpu, flags.toggle({"-kvo", "--kv-offload"}, {"-nkvo", "--no-kv-offload"}));
  update(settings.gpu_shares, flags.parsed({"-ts", "--tensor-split"}, parse_shares));
  update(loose.split_mode, flags.text({"-sm", "--split-mode"}));
  update(loose.devices, flags.text({"-dev", "--device"}));

  update(loose.rope_scaling, flags.text({"--rope-scaling"}));
  update(loose.rope_scale, flags.number({"--rope-scale"}));
  if (const auto scale = flags.number({"--rope-freq-scale"}); scale > 0.0)
    loose.rope_scale = 1 / *scale;
  update(loose.original_tokens, flags.count({"--yarn-orig-ctx"}));
  flags.list({"--override-kv"});  // It may repeat, so read_overrides looks at each.

  for (const std::string& kind : split(flags.text({"--spec-type"}).value_or("none"), ','))
    if (kind != "none" && !kind.starts_with("ngram-"))
      reject(
          "--spec-type {} loads a draft model, which kvplan does not model for llama.cpp; drop "
          "it and leave room for the draft",
          in_quotes(kind));
  flags.finish("llama-server", harmless_flags());
}

void read_overrides(const std::vector<std::string>& words, Settings& settings) {
  constexpr std::string_view kFlag = "--override-kv";
  constexpr std::string_view kLength = ".context_length=int:";
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (!words[i].starts_with(kFlag)) continue;
    const bool joined = words[i].size() > kFlag.size() || i + 1 == words.size();
    for (const std::string& entry :
         split(joined ? words[i].substr(words[i].find('=') + 1) : words[i + 1], ',')) {
      if (entry.starts_with("tokenizer.")) continue;
      const std::size_t at = entry.find(kLength);
      if (at == std::string::npos)
        reject("--override-kv {} may change the cache; kvplan models only ARCH.context_length",
               in_quotes(entry));
      settings.trained_tokens =
          blaming(kFlag, [&] { return parse_count(entry.substr(at + kLength.size())); });
      settings.length_flags.insert(settings.length_flags.end(), {std::string(kFlag), entry});
    }
  }
}

void settle_length(const Query& query, const Loose& loose, Settings& settings) {
  // A converted file states the length before YaRN.
  const Model& model = *query.model;
  settings.trained_tokens = model.context_before_yarn();
  read_overrides(query.engine_args, settings);
  if (loose.rope_scaling != "yarn" || !loose.rope_scale) return;
  if (*loose.rope_scale < 1) reject("--rope-scale should be at least 1");
  std::vector<std::string>& words = settings.length_flags;
  words.insert(words.end(),
               {"--rope-scaling", "yarn", "--rope-scale", fmt::format("{}", *loose.rope_scale)});
  if (loose.original_tokens)
    words.insert(words.end(), {"--yarn-orig-ctx", std::to_string(*loose.original_tokens)});
  const auto original = loose.original_tokens ? loose.original_tokens : settings.trained_tokens;
  if (original && query.engine->flag("yarn_extends_slots"))
    settings.trained_tokens = scaled(*original, *loose.rope_scale);
}

std::string agreed_type(const Query& query, const std::optional<std::string>& flagged,
                        std::string_view flag) {
  std::optional<std::string> own;
  if (query.kv_dtype) {
    const std::vector<std::string>& types = query.engine->list("cache_types");
    const auto same = std::ranges::find(query.engine->list("cache_dtypes"), query.kv_dtype->name);
    const std::size_t index = same - query.engine->list("cache_dtypes").begin();
    if (index == types.size())
      reject("llama.cpp {} has no {} cache; --kv-dtype takes {}", query.engine->version,
             query.kv_dtype->name, join(query.engine->list("cache_dtypes")));
    own = types[index];
  }
  return agreed(own, flagged, "--kv-dtype", flag).value_or("f16");
}

void settle_gpus(const Query& query, const Loose& loose, Settings& settings) {
  if (!loose.cache_on_gpu || settings.gpu_layers == 0 || loose.devices == "none")
    reject(
        "{} keeps the cache in host memory, and kvplan plans GPU memory; `kvplan size` gives "
        "the cache's size",
        loose.cache_on_gpu ? "-ngl 0 or -dev none" : "--no-kv-offload");
  const std::string mode = loose.split_mode.value_or("layer");
  if (query.tp > 1 || query.dcp > 1 || (mode != "layer" && mode != "none"))
    reject(
        "kvplan models llama.cpp's split by layers only, not --tp, --dcp, -sm row or -sm tensor; "
        "use --pp N for N GPUs");
  std::vector<double>& shares = settings.gpu_shares;
  if (mode == "none") shares = {1};
  if (shares.empty() && loose.devices) shares.assign(split(*loose.devices, ',').size(), 1);
  const auto flagged = shares.empty() ? std::nullopt : std::optional<Count>(std::ssize(shares));
  const Count gpus = agreed(query.pp, flagged, "--pp", "-ts, -dev or -sm").value_or(1);
  if (gpus > kMostGpus) reject("llama.cpp uses at most {} GPUs", kMostGpus);
  shares.resize(gpus, 1);
}

}  // namespace

Settings read_settings(const Query& query) {
  if (query.memory_fraction)
    reject("llama.cpp has no memory fraction; give less --memory to leave some of the GPU free");
  if (query.calibration) reject("--calibration is for vLLM and SGLang; drop it for llama.cpp");
  const EngineRules& rules = *query.engine;
  Settings settings;
  Loose loose;
  read_flags(Flags(variables_as_flags(query.engine_args)), rules, settings, loose);
  read_flags(Flags(query.engine_args), rules, settings, loose);
  settings.key_type = agreed_type(query, loose.key_type, "-ctk");
  settings.value_type = agreed_type(query, loose.value_type, "-ctv");
  if (rules.lists("no_flash_attention_families", query.model->family))
    settings.flash_attention = false;
  settle_gpus(query, loose, settings);
  settle_length(query, loose, settings);
  return settings;
}

CacheDtype cache_dtype(const Settings& settings, const EngineRules& rules) {
  const auto dtype_of = [&](const std::string& type) {
    const std::vector<std::string>& types = rules.list("cache_types");
    const std::size_t index = std::ranges::find(types, type) - types.begin();
    return parse_cache_dtype(index < types.size() ? rules.list("cache_dtypes").at(index) : "fp16");
  };
  CacheDtype dtype = dtype_of(settings.key_type);
  if (settings.value_type == settings.key_type) return dtype;
  const CacheDtype values = dtype_of(settings.value_type);
  return {fmt::format("{}/{}", dtype.name, values.name), dtype.key, values.value};
}

}  // namespace kvplan::llama_cpp

#include <algorithm>

#include "core/text.h"
#include "core/weights.h"
#include "engines/torch/config_overrides.h"
#include "engines/torch/served_weights.h"
#include "engines/vllm/flags.h"

namespace kvplan {
namespace {

// Encoders are not loaded where every modality is switched off.
void read_vllm_modalities(const Query& query, VllmFlags& flags, VllmSettings& settings) {
  const Model& model = *query.model;
  const EngineRules& rules = *query.engine;
  const bool text_only =
      flags.keep_toggle("--language-model-only", "--no-language-model-only").value_or(false);
  const FlagFields limits = flags.keep_object({"--limit-mm-per-prompt"}, {});
  const auto takes = [&](const std::string& modality, bool usually) {
    auto limit = field_of(limits, modality);
    if (!limit) limit = field_of(limits, modality + ".count");
    return !text_only && (limit ? *limit != "0" : usually);
  };
  const bool video = takes("video", lists_family(rules, "video_families", model));
  settings.encoders_loaded =
      model.outer.encoders > 0 && (takes("image", true) || video || takes("audio", false));
  settings.encoders_profiled =
      !flags.keep_toggle("--skip-mm-profiling", "--no-skip-mm-profiling").value_or(false) &&
      settings.encoders_loaded;
  settings.encoders_copied =
      flags.keep_choice({"--mm-encoder-tp-mode"}, {"weights", "data"}) == "data";
  if (settings.encoders_loaded && video && model.bidirectional_images) {
    const Count most = rules.count("video_frames");
    const auto frames = field_of(limits, "video.num_frames");
    const Count asked = frames ? blaming("num_frames", [&] { return parse_count(*frames); }) : most;
    settings.whole_item_tokens = std::min(asked, most) * rules.count("video_frame_tokens");
  }
}

void load_vllm_weights(const Query& query, VllmFlags& flags, VllmSettings& settings) {
  const Model& model = *query.model;
  auto quantization = flags.keep_text({"--quantization", "-q"});
  if (quantization == "None") quantization.reset();
  refuse_quantizing_loader(flags.text({"--load-format"}));
  settings.model = query.model;
  if (model.weights_given) return;
  if (!model.weights_recomputed)
    settings.model = served_weights(query.model, settings.element_bytes == 4, quantization);
  else if (model.weight_format.name == "fp8" && !quantization)
    flags.keep({"--quantization", "fp8"});
  const bool drop_encoders = model.outer.encoders > 0 && !settings.encoders_loaded;
  const bool host_tables = lists_family(*query.engine, "host_table_families", model);
  if (!drop_encoders && !host_tables) return;
  Model served = *settings.model;
  if (drop_encoders) served.outer.encoders = 0;
  if (host_tables) {
    served.outer.embedding = times(model.vocabulary, model.hidden_size);
    const OuterParameters tables{.embedding = model.outer.embedding - served.outer.embedding};
    settings.notes.push_back(
        fmt::format("vLLM keeps this model's n-gram tables, {}, in host memory.",
                    format_bytes(outer_bytes(tables, model.weight_format))));
  }
  if (served.exact_weights_bytes)
    served.exact_weights_bytes =
        scaled(estimated_weights_bytes(served), weights_correction(*settings.model));
  settings.model = std::make_shared<const Model>(std::move(served));
}

// vLLM runs a few MLA models on plain attention, caching every head's padded key and value.
std::shared_ptr<const Model> with_expanded_latents(Model model) {
  for (Layer& layer : model.layers) {
    if (!layer.attention || !layer.attention->latent) continue;
    Attention& heads = *layer.attention;
    heads.kv_heads = heads.query_heads;
    heads.key_dim = heads.value_dim = plus(heads.key_dim, heads.latent->rope_dim);
    heads.latent.reset();
  }
  model.notes.emplace_back("vLLM caches this model's keys and values in full, not as a latent.");
  return std::make_shared<const Model>(std::move(model));
}

void override_vllm_context(const Query& query, VllmFlags& flags, VllmSettings& settings) {
  const auto apply = [&](std::string_view flag) {
    if (const auto json = flags.keep_text({flag}))
      settings.model = std::make_shared<const Model>(
          with_context_override(*settings.model, read_context_override(flag, *json)));
  };
  apply("--hf-overrides");
  if (query.engine->flag("rope_flags")) {
    apply("--rope-scaling");
    flags.keep_text({"--rope-theta"});
  } else if (flags.text({"--rope-scaling"})) {
    reject("vLLM {} has no --rope-scaling; give rope_parameters in --hf-overrides",
           query.engine->version);
  }
}

void read_vllm_lora(VllmFlags& flags, VllmSettings& settings) {
  const bool enabled = flags.keep_toggle("--enable-lora", "--no-enable-lora").value_or(false);
  const Count slots = flags.keep_count({"--max-loras"}).value_or(1);
  settings.lora_rank = flags.keep_count({"--max-lora-rank"}).value_or(16);
  if (!enabled) return;
  if (has_latent(*settings.model) || has_recurrent_state(*settings.model))
    reject("kvplan models --enable-lora only for plain attention; add the adapters to --weights");
  settings.lora_slots = slots;
}

void read_vllm_offload(const Query& query, VllmFlags& flags, VllmSettings& settings) {
  if (!flags.keep_text({"--cpu-offload-gb"})) return;
  const double gib = *flags.number({"--cpu-offload-gb"});
  if (gib < 0) reject("--cpu-offload-gb must not be negative");
  if (gib > 0 && settings.model->weight_format.mlp_bits < 16 &&
      query.model->weight_format.mlp_bits >= 16)
    reject("--cpu-offload-gb skips weights that --quantization makes; name a quantised checkpoint");
  settings.offloaded_bytes = scaled(kGiB, gib);
}

}  // namespace

void read_vllm_weights(const Query& query, VllmFlags& flags, VllmSettings& settings) {
  read_vllm_modalities(query, flags, settings);
  load_vllm_weights(query, flags, settings);
  if (lists_family(*query.engine, "expanded_latent_families", *query.model))
    settings.model = with_expanded_latents(*settings.model);
  override_vllm_context(query, flags, settings);
  read_vllm_lora(flags, settings);
  read_vllm_offload(query, flags, settings);
}

}  // namespace kvplan

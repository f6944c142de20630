#include "core/text.h"
#include "engines/vllm/flags.h"

namespace kvplan {
namespace {

using VllmDraft = VllmSettings::Draft;

// Without a method, vLLM goes by the draft's name.
std::string vllm_draft_method(const std::optional<std::string>& method,
                              const std::optional<std::string>& draft_model) {
  if (method) return *method;
  if (!draft_model) return "mtp";
  const std::string name = lower_case(*draft_model);
  if (name == "ngram" || name == "[ngram]") return "ngram";
  return name.find("eagle") == std::string::npos ? "draft_model" : "eagle";
}

VllmDraft vllm_draft(const Model& model, const std::string& method) {
  if (method.starts_with("ngram") || method == "suffix") return VllmDraft::none;
  if (method.ends_with("mtp")) {
    if (model.draft_layers.empty())
      reject("--speculative-config: {} has no draft layers for mtp", model.name);
    return VllmDraft::own_layers;
  }
  // Only beside plain attention does a head's cache have a known shape: the model's own.
  if (!method.starts_with("eagle") || has_latent(model) || has_recurrent_state(model) ||
      has_side_caches(model))
    reject(
        "--speculative-config: kvplan cannot size a draft by {} here; it models mtp, ngram, "
        "suffix, "
        "and eagle beside plain attention",
        in_quotes(method));
  return VllmDraft::eagle_head;
}

}  // namespace

void read_vllm_speculation(const Query& query, VllmFlags& flags, VllmSettings& settings) {
  const FlagFields fields = flags.keep_object(
      {"--speculative-config", "-sc"},
      {"method", "num_speculative_tokens", "model", "revision", "prompt_lookup_min",
       "prompt_lookup_max", "disable_padded_drafter_batch", "enforce_eager", "max_model_len",
       "attention_backend", "moe_backend", "draft_sample_method", "rejection_sample_method",
       "draft_tensor_parallel_size"});
  const auto field = [&](std::string_view key, std::string_view flag) {
    const auto value = field_of(fields, key);
    return value ? value : flags.keep_text({flag});
  };
  const auto method = field("method", "--spec-method");
  const auto tokens = field("num_speculative_tokens", "--spec-tokens");
  const auto draft_model = field("model", "--spec-model");
  if (!method && !tokens && !draft_model) return;
  const std::string ranks = std::to_string(settings.parallel.tp);
  if (field_of(fields, "draft_tensor_parallel_size").value_or(ranks) != ranks)
    reject("--speculative-config: kvplan models draft_tensor_parallel_size only as {}", ranks);
  settings.draft = vllm_draft(*query.model, vllm_draft_method(method, draft_model));
  if (settings.draft == VllmDraft::eagle_head)
    settings.notes.emplace_back("The draft is taken to be one dense layer as wide as the model.");
  settings.draft_tokens =
      blaming("num_speculative_tokens", [&] { return parse_count(tokens.value_or("1")); });
}

}  // namespace kvplan

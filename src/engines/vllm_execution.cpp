#include <algorithm>

#include "core/text.h"
#include "engines/overhead.h"
#include "engines/vllm_flags.h"

namespace kvplan {
namespace {

bool defaults_to_runner_v2(const EngineRules& rules, const Model& model) {
  const std::string& scope = rules.text("runner_v2");
  const bool listed = rules.lists("runner_v2_families", model.family);
  if (scope == "unquantized") return listed && model.weight_format.mlp_bits >= 16;
  if (scope == "dense")
    return listed || (!has_routed_experts(model) && !has_recurrent_state(model));
  return listed || scope == "all";
}

}  // namespace

void read_vllm_speculation(const Query& query, VllmFlags& flags, VllmSettings& settings) {
  const Flags::Names config{"--speculative-config", "-sc"};
  flags.allow_fields(config, {"method", "num_speculative_tokens", "prompt_lookup_min",
                              "prompt_lookup_max", "disable_padded_drafter_batch", "model"});
  const auto field = [&](std::string_view key, std::string_view flag) {
    const auto value = flags.keep_field(config, key);
    return value ? value : flags.keep_text({flag});
  };
  const auto method = field("method", "--spec-method");
  const auto tokens = field("num_speculative_tokens", "--spec-tokens");
  const auto draft_model = field("model", "--spec-model");
  if (!method && !tokens && !draft_model) return;
  settings.draft_layers = method.value_or("mtp").ends_with("mtp");
  if (draft_model || !(settings.draft_layers || method->starts_with("ngram") || method == "suffix"))
    reject(
        "--speculative-config: kvplan models the methods mtp, ngram and suffix, but not a separate "
        "draft model");
  if (settings.draft_layers && query.model->draft_layers.empty())
    reject("--speculative-config: {} has no draft layers for mtp", query.model->name);
  settings.draft_tokens =
      blaming("num_speculative_tokens", [&] { return parse_count(tokens.value_or("1")); });
}

void read_vllm_execution(const Query& query, VllmFlags& flags, VllmSettings& settings) {
  const auto runner = flags.keep_environment("VLLM_USE_V2_MODEL_RUNNER");
  settings.runner_v2 =
      runner ? *runner != "0" : defaults_to_runner_v2(*query.engine, *settings.model);
  const std::string& charged = query.engine->text("graphs_charged");
  const bool estimated = flags.keep_environment("VLLM_MEMORY_PROFILER_ESTIMATE_CUDAGRAPHS")
                             .value_or(charged == "none" ? "0" : "1") != "0";
  settings.graphs_charged =
      settings.extensible || (estimated && (charged == "all" || !settings.runner_v2));

  const Flags::Names config{"--compilation-config", "-cc"};
  flags.allow_fields(config, {"cudagraph_mode", "max_cudagraph_capture_size", "mode", "level",
                              "cudagraph_capture_sizes", "custom_ops", "pass_config", "cache_dir"});
  const std::string mode =
      vllm_choice("cudagraph_mode", flags.keep_field(config, "cudagraph_mode"),
                  {"full_and_piecewise", "full", "full_decode_only", "piecewise", "none"});
  std::string level = flags.keep_choice({"--optimization-level", "-O"}, {"2", "0", "1", "3"});
  for (const std::string_view attached : {"-O0", "-O1", "-O2", "-O3"})
    if (flags.keep_toggle(attached, attached).has_value()) level = attached.substr(2);
  settings.compiled =
      flags.keep_toggle("--enforce-eager", "--no-enforce-eager") != true && level != "0";
  settings.full_graphs = settings.compiled && level != "1" && mode.starts_with("full");
  settings.piecewise_graphs = settings.compiled && mode.ends_with("piecewise");
  settings.largest_graph = flags.keep_count({"--max-cudagraph-capture-size"});
  if (const auto size = flags.keep_field(config, "max_cudagraph_capture_size"))
    settings.largest_graph =
        blaming("max_cudagraph_capture_size", [&] { return parse_count(*size); });

  if (const auto sizes = flags.keep_field(config, "cudagraph_capture_sizes"))
    settings.graph_sizes = std::ranges::count(*sizes, ',') + 1;
  if (const auto sizes = flags.list({"--cudagraph-capture-sizes"})) {
    settings.graph_sizes = std::ssize(*sizes);
    settings.kept_flags.emplace_back("--cudagraph-capture-sizes");
    settings.kept_flags.insert(settings.kept_flags.end(), sizes->begin(), sizes->end());
  }

  auto backend = flags.keep_text({"--attention-backend"});
  if (!backend) backend = flags.keep_environment("VLLM_ATTENTION_BACKEND");
  const int capability = query.gpu.compute_capability.value_or(90);
  // FlashAttention reads FP8 on Hopper alone.
  settings.flashinfer = backend ? lower_case(*backend) == "flashinfer"
                                : is_datacenter_blackwell(query.gpu) ||
                                      (capability != 90 && settings.dtype.name.starts_with("fp8"));
}

}  // namespace kvplan

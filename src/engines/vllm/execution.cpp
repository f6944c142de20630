#include <algorithm>

#include "core/text.h"
#include "engines/torch/overhead.h"
#include "engines/vllm/flags.h"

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

void read_vllm_runner(const Query& query, VllmFlags& flags, VllmSettings& settings) {
  const auto runner = flags.keep_environment("VLLM_USE_V2_MODEL_RUNNER");
  settings.runner_v2 =
      runner ? *runner != "0" : defaults_to_runner_v2(*query.engine, *settings.model);
  const std::string& charged = query.engine->text("graphs_charged");
  const bool estimated = flags.keep_environment("VLLM_MEMORY_PROFILER_ESTIMATE_CUDAGRAPHS")
                             .value_or(charged == "none" ? "0" : "1") != "0";
  settings.graphs_charged =
      settings.extensible || (estimated && (charged == "all" || !settings.runner_v2));
  if (const auto sampler = flags.keep_environment("VLLM_USE_FLASHINFER_SAMPLER"))
    settings.flashinfer_sampler = *sampler != "0";
}

void read_vllm_graphs(VllmFlags& flags, VllmSettings& settings) {
  const FlagFields config = flags.keep_object(
      {"--compilation-config", "-cc"},
      {"cudagraph_mode", "max_cudagraph_capture_size", "mode", "level", "cudagraph_capture_sizes",
       "custom_ops", "pass_config", "cache_dir", "use_inductor_graph_partition",
       "compile_ranges_endpoints", "compile_ranges_split_points", "inductor_compile_config"});
  const std::string mode =
      vllm_choice("cudagraph_mode", field_of(config, "cudagraph_mode"),
                  {"full_and_piecewise", "full", "full_decode_only", "piecewise", "none"});
  std::string level = flags.keep_choice({"--optimization-level", "-O"}, {"2", "0", "1", "3"});
  for (const std::string_view attached : {"-O0", "-O1", "-O2", "-O3"})
    if (flags.keep_toggle(attached) == true) level = attached.substr(2);
  const bool eager =
      flags.keep_toggle("--enforce-eager", "--no-enforce-eager") == true || level == "0";
  const std::string compiler =
      lower_case(field_of(config, "mode").value_or(field_of(config, "level").value_or("3")));
  settings.compiled = !eager && compiler != "0" && compiler != "none";
  settings.full_graphs = !eager && level != "1" && mode.starts_with("full");
  settings.piecewise_graphs = settings.compiled && mode.ends_with("piecewise");

  settings.largest_graph = flags.keep_count({"--max-cudagraph-capture-size"});
  if (const auto size = field_of(config, "max_cudagraph_capture_size"))
    settings.largest_graph =
        blaming("max_cudagraph_capture_size", [&] { return parse_count(*size); });
  if (const auto sizes = field_of(config, "cudagraph_capture_sizes"))
    settings.graph_sizes = std::ranges::count(*sizes, ',') + 1;
  if (const auto sizes = flags.keep_list({"--cudagraph-capture-sizes"}))
    settings.graph_sizes = std::ssize(*sizes);
  // Its older name, from releases that charge nothing for graphs.
  flags.keep_list({"--cuda-graph-sizes"});
}

void read_vllm_backend(const Query& query, VllmFlags& flags, VllmSettings& settings) {
  const FlagFields config = flags.keep_object(
      {"--attention-config", "-ac"}, {"backend", "flash_attn_version", "use_trtllm_attention",
                                      "use_prefill_query_quantization", "mla_prefill_backend"});
  auto backend = flags.keep_text({"--attention-backend"});
  if (!backend) backend = field_of(config, "backend");
  if (!backend) backend = flags.keep_environment("VLLM_ATTENTION_BACKEND");
  if (backend && lower_case(*backend) != "auto") settings.backend = lower_case(*backend);
  const int capability = query.gpu.compute_capability.value_or(90);
  // FlashAttention reads FP8 on Hopper alone.
  settings.flashinfer = settings.backend.empty()
                            ? is_datacenter_blackwell(query.gpu) ||
                                  (capability != 90 && settings.dtype.name.starts_with("fp8"))
                            : settings.backend == "flashinfer";
}

// These leave the pages alone and move only workspaces, by an amount that the source does not give.
void read_vllm_kernels(VllmFlags& flags, VllmSettings& settings) {
  const auto note = [&](std::string_view name, const std::optional<std::string>& value) {
    if (value && lower_case(*value) != "auto") settings.kernel_choices.emplace_back(name);
  };
  for (const std::string_view name :
       {"--moe-backend", "--linear-backend", "--mamba-backend", "--gdn-prefill-backend",
        "--mm-encoder-attn-backend", "--video-pruning-rate"})
    note(name, flags.keep_text({name}));
  for (const std::string_view name :
       {"VLLM_USE_DEEP_GEMM", "VLLM_USE_FLASHINFER_MOE_FP8", "VLLM_USE_FLASHINFER_MOE_FP4",
        "VLLM_USE_FLASHINFER_MOE_MXFP4_MXFP8", "VLLM_USE_FLASHINFER_MOE_MXFP4_BF16"})
    note(name, flags.keep_environment(name));
  flags.keep_object({"--kernel-config"}, {"enable_flashinfer_autotune"});
  if (!flags
           .keep_object({"--mm-processor-kwargs"}, {"max_pixels", "min_pixels", "max_soft_tokens",
                                                    "size", "fps", "do_sample_frames"})
           .empty())
    settings.kernel_choices.emplace_back("--mm-processor-kwargs");
  // Kernels that exchange tokens themselves hold buffers of several GiB.
  const std::string experts = flags.text({"--moe-backend"}).value_or("");
  if (experts.find("mega") != std::string::npos || experts.find("_ep_") != std::string::npos)
    reject("kvplan does not model the buffers of --moe-backend {}; remove it", in_quotes(experts));
}

}  // namespace

void read_vllm_execution(const Query& query, VllmFlags& flags, VllmSettings& settings) {
  read_vllm_runner(query, flags, settings);
  read_vllm_graphs(flags, settings);
  read_vllm_backend(query, flags, settings);
  if (!flags.empty()) read_vllm_kernels(flags, settings);
}

}  // namespace kvplan

#include "engines/vllm/settings.h"

#include <algorithm>

#include "core/cache.h"
#include "core/text.h"
#include "engines/engine.h"
#include "engines/vllm/flags.h"

namespace kvplan {
namespace {

void read_vllm_parallel(const Query& query, VllmFlags& flags, VllmSettings& settings) {
  Parallel& parallel = settings.parallel;
  parallel.tp =
      flags.ranks(query.tp, "--tp", {"--tensor-parallel-size", "--tensor-parallel", "-tp"});
  parallel.pp =
      flags.ranks(query.pp, "--pp", {"--pipeline-parallel-size", "--pipeline-parallel", "-pp"});
  parallel.dp = flags.ranks(query.dp, "--dp", {"--data-parallel-size", "-dp"});
  parallel.dcp = flags.ranks(query.dcp, "--dcp", {"--decode-context-parallel-size", "-dcp"});

  const Count layers = std::ssize(query.model->layers);
  const auto partition = flags.keep_environment("VLLM_PP_LAYER_PARTITION");
  if (!partition) {
    settings.stage_layers = stage_layer_counts(layers, parallel.pp, Leftovers::before_last_stage);
    return;
  }
  Count total = 0;
  for (const std::string& part : split(*partition, ',')) {
    settings.stage_layers.push_back(
        blaming("VLLM_PP_LAYER_PARTITION", [&] { return parse_count(part); }));
    total = plus(total, settings.stage_layers.back());
  }
  if (std::ssize(settings.stage_layers) != parallel.pp || total != layers)
    reject("VLLM_PP_LAYER_PARTITION needs {} that add up to {}", counted(parallel.pp, "count"),
           layers);
}

// Experts spread over every replica, in slices or whole.
void read_vllm_experts(const Query& query, VllmFlags& flags, VllmSettings& settings) {
  constexpr Count kFp8Block = 128;
  settings.expert_parallel =
      flags.toggle({"--enable-expert-parallel", "-ep"}, {"--no-enable-expert-parallel"}) == true;
  const auto& layers = settings.model->layers;
  const auto sparse =
      std::ranges::find_if(layers, [](const Layer& layer) { return layer.mlp.experts > 0; });
  if (sparse == layers.end()) {
    if (settings.expert_parallel)
      settings.refusal = "this model has no experts; remove --enable-expert-parallel";
    return;
  }
  settings.parallel.expert_replicas = settings.parallel.dp;
  const Count ranks = times(settings.parallel.tp, settings.parallel.dp);
  const Count width = sparse->mlp.expert_width;
  const bool cuts_blocks =
      settings.model->weight_format.name == "fp8" && width % times(ranks, kFp8Block) != 0;
  if (settings.expert_parallel || ranks == 1 || (width % ranks == 0 && !cuts_blocks)) return;
  if (query.engine_args.empty())
    settings.expert_parallel = true;
  else if (width % ranks != 0)
    settings.refusal = fmt::format(
        "experts {} wide cannot be cut {} ways; add --enable-expert-parallel", width, ranks);
  else
    settings.notes.emplace_back(
        "If these FP8 weights are scaled in blocks of 128, this split cuts through them and vLLM "
        "needs --enable-expert-parallel.");
}

// Nothing where the environment lifts it.
std::optional<Tokens> vllm_length_limit(const Query& query, VllmFlags& flags, const Model& model) {
  if (flags.keep_environment("VLLM_ALLOW_LONG_MAX_MODEL_LEN").value_or("0") != "0")
    return std::nullopt;

  return query.engine->flag("yarn_stretches_limit") ? model.max_context
                                                    : model.context_before_yarn();
}

void read_vllm_length(const Query& query, VllmFlags& flags, VllmSettings& settings) {
  settings.model_limit = vllm_length_limit(query, flags, *settings.model);
  const auto longest = settings.model_limit ? settings.model_limit : settings.model->max_context;
  const auto length = flags.text({"--max-model-len"});
  settings.length_flagged = length.has_value();
  settings.length_fitted = length == "-1" || length == "auto";
  if (settings.length_fitted && !longest)
    reject("--max-model-len {} needs the model's own limit, which is unknown; give a length",
           *length);
  const auto flagged = settings.length_fitted ? longest : flags.size({"--max-model-len"});
  if (flagged > kMaxTokens) reject("--max-model-len may be at most {}", with_commas(kMaxTokens));
  const Tokens usual = std::min(default_context(*query.model), longest.value_or(kMaxTokens));
  // A fitted length is that of one request, so it says nothing of how long several may be.
  settings.context_flagged =
      flagged && !query.context && !(settings.length_fitted && query.conversations);
  settings.context = settings.context_flagged ? *flagged : query.context.value_or(usual);
  const auto unflagged = flags.is_whole_command() ? longest : std::nullopt;
  settings.max_length = flagged.value_or(unflagged.value_or(settings.context));
}

void read_vllm_budget(const Query& query, VllmFlags& flags, VllmSettings& settings) {
  settings.pool_bytes =
      agreed(query.kv_pool_bytes, flags.size({"--kv-cache-memory-bytes", "--kv-cache-memory"}),
             "--kv-pool", "--kv-cache-memory-bytes");
  settings.pool_blocks = flags.keep_count({"--num-gpu-blocks-override"});
  settings.extensible = query.engine->flag("extensible") &&
                        flags.keep_toggle("--enable-extensible-kv-cache",
                                          "--no-enable-extensible-kv-cache") != false &&
                        !settings.pool_bytes && !settings.pool_blocks;
  settings.utilization =
      agreed(query.memory_fraction,
             flags.number({"--gpu-memory-utilization", "--device-memory-utilization"}),
             "--memory-fraction", "--gpu-memory-utilization")
          .value_or(settings.extensible ? 1 : query.engine->number("utilization"));
  if (settings.extensible && settings.utilization == 1)
    settings.notes.emplace_back(
        "Only vLLM 0.34 and later can use the whole card; for an older release, which fits less, "
        "give --engine vllm@VERSION.");
  if (settings.utilization <= 0 || settings.utilization > 1)
    reject("--gpu-memory-utilization must be above 0 and at most 1, not {}", settings.utilization);
}

void read_vllm_batch(const Query& query, VllmFlags& flags, VllmSettings& settings) {
  const Bytes memory = query.gpu.memory_bytes.value_or(0);
  const bool large = memory >= 70 * kGiB && query.gpu.compute_capability != 80 &&
                     query.gpu.compute_capability != 121;
  const Count factor = flags.keep_choice({"--performance-mode"}, {"balanced", "interactivity",
                                                                  "throughput"}) == "throughput"
                           ? 2
                           : 1;
  Tokens usual_tokens = large ? 8192 : 2048;
  if (memory >= 160 * kGiB && query.engine->flag("largest_batch_tier")) usual_tokens = 16384;
  usual_tokens *= factor;

  settings.chunked_prefill =
      flags.keep_toggle("--enable-chunked-prefill", "--no-enable-chunked-prefill").value_or(true);
  if (!settings.chunked_prefill) usual_tokens = std::max(usual_tokens, settings.max_length);
  // Older releases do not raise it, and so do not start; kvplan's own command always does.
  if (query.engine->flag("batch_raised_to_item") || query.engine_args.empty())
    usual_tokens = std::max(usual_tokens, settings.whole_item_tokens);
  const auto asked_sequences = flags.count({"--max-num-seqs"});
  const Count sequences = asked_sequences.value_or((large ? 1024 : 256) * factor);
  settings.batch_tokens =
      flags.size({"--max-num-batched-tokens"})
          .value_or(std::min(usual_tokens, times(sequences, settings.max_length)));
  settings.max_sequences = asked_sequences.value_or(std::min(sequences, settings.batch_tokens));

  const bool async =
      flags.keep_toggle("--async-scheduling", "--no-async-scheduling").value_or(true);
  const Count depth = flags.keep_count({"--async-scheduling-depth"}).value_or(2);
  const Count stages = settings.parallel.pp;
  const Count batches = async && (settings.runner_v2 || stages == 1) ? stages + depth - 1 : stages;
  settings.in_flight_tokens =
      times(settings.batch_tokens, query.engine->flag("overlapping_batches") ? batches : 1);
}

std::optional<Bytes> state_element_flag(VllmFlags& flags, std::string_view name) {
  const std::string type = flags.keep_choice({name}, {"auto", "float16", "bfloat16", "float32"});
  if (type == "auto") return std::nullopt;
  return type == "float32" ? 4 : 2;
}

void read_vllm_paging(const Query& query, VllmFlags& flags, VllmSettings& settings) {
  const EngineRules& rules = *query.engine;
  settings.block_tokens = flags.keep_count({"--block-size"});
  if (!query.gpu.amd && settings.block_tokens.value_or(16) % 16 != 0)
    reject("--block-size {}: vLLM's attention kernels need a multiple of 16",
           *settings.block_tokens);
  settings.prefix_caching =
      flags.toggle({"--enable-prefix-caching"}, {"--no-enable-prefix-caching"})
          .value_or(!has_recurrent_state(*query.model) || rules.flag("state_prefix_default"));
  settings.window_pages = flags.keep_toggle("--disable-hybrid-kv-cache-manager",
                                            "--no-disable-hybrid-kv-cache-manager") != true;
  settings.chunked_pages = settings.window_pages && rules.flag("chunked_pages") &&
                           settings.draft == VllmSettings::Draft::none;
  settings.conv_element_bytes = state_element_flag(flags, "--mamba-cache-dtype");
  settings.recurrent_element_bytes = state_element_flag(flags, "--mamba-ssm-cache-dtype");

  const std::string mode = flags.keep_choice({"--mamba-cache-mode"}, {"none", "align", "all"});
  const bool can_keep_all = std::ranges::any_of(query.model->layers, [](const Layer& layer) {
    return std::ranges::any_of(layer.states, [](const State& state) {
      return state.kind == State::Kind::mamba || state.kind == State::Kind::mamba2;
    });
  });
  if (settings.prefix_caching && can_keep_all &&
      (mode == "all" || (mode == "none" && !rules.flag("state_aligned_default"))))
    reject(
        "here prefix caching keeps a Mamba state for every block (--mamba-cache-mode all), which "
        "kvplan does not model; use --mamba-cache-mode align or --no-enable-prefix-caching");
}

void refuse_unmodelled_modes(const Query& query, VllmFlags& flags) {
  if (lists_family(*query.engine, "unmodelled_families", *query.model))
    reject(
        "kvplan does not know how vLLM lays out the cache of {} models; --engine ideal gives the "
        "count without pages or overhead",
        in_quotes(query.model->family));
  if (flags.environment("VLLM_USE_V1") == "0")
    reject("VLLM_USE_V1=0 selects the old engine, which kvplan does not model; remove it");
  if (flags.environment("VLLM_MLA_DISABLE").value_or("0") != "0")
    reject("VLLM_MLA_DISABLE changes the cache; remove it, and try --attention mha as a what-if");
  vllm_choice("--runner", flags.text({"--runner", "--task"}), {"auto", "generate"});
  if (flags.environment("VLLM_ALL2ALL_BACKEND").value_or("allgather_reducescatter") !=
      "allgather_reducescatter")
    reject("kvplan does not model the buffers of VLLM_ALL2ALL_BACKEND; remove it");
  vllm_choice("--all2all-backend", flags.text({"--all2all-backend"}), {"allgather_reducescatter"});
}

}  // namespace

VllmSettings read_vllm_settings(const Query& query) {
  VllmSettings settings;
  VllmFlags flags(query.engine_args);
  refuse_unmodelled_modes(query, flags);
  read_vllm_precision(query, flags, settings);
  read_vllm_parallel(query, flags, settings);
  read_vllm_experts(query, flags, settings);
  read_vllm_length(query, flags, settings);
  read_vllm_budget(query, flags, settings);
  read_vllm_execution(query, flags, settings);
  read_vllm_batch(query, flags, settings);
  read_vllm_speculation(query, flags, settings);
  read_vllm_paging(query, flags, settings);
  flags.refuse_unread();
  settings.kept_flags = flags.kept_flags();
  settings.kept_environment = flags.kept_environment();
  return settings;
}

}  // namespace kvplan

// TensorRT-LLM runs a trial batch, and gives the cache a fraction of what is free at its peak.

#include <algorithm>

#include "core/cache.h"
#include "core/text.h"
#include "engines/engine.h"
#include "engines/flags.h"
#include "engines/torch/overhead.h"
#include "engines/torch/process_memory.h"
#include "engines/torch/served_weights.h"

namespace kvplan {
namespace {

constexpr std::string_view kTrtllmHarmlessFlags =
    "--host --port --tokenizer --custom_tokenizer --log_level --trust_remote_code --revision "
    "--hf_revision --served_model_name --reasoning_parser --tool_parser --chat_template "
    "--allow_request_chat_template --generation-config --middleware --grpc* --gpus_per_node "
    "--num_postprocess_workers --num_serve_frontends --num_input_processor_workers "
    "--num_media_load_workers --media_io_kwargs --otlp_traces_endpoint --telemetry --no-telemetry "
    "--custom_module_dirs --post_processor_hook --metadata_server_config_file --report_addr "
    "--ep_size --moe_expert_parallel_size";

struct TrtllmSettings {
  double fraction = 0;
  std::optional<Tokens> max_length;
  Tokens batch_tokens = 0;
  Count batch_size = 0;
  bool chunks = false;
  bool attention_dp = false;
  bool sets_dtype = false;
};

void refuse_unmodelled_trtllm(Flags& flags) {
  if (flags.text({"--config", "--extra_llm_api_options"}))
    reject(
        "kvplan does not read TensorRT-LLM's --config file; give its settings as flags "
        "(--kv_cache_dtype, --enable_attention_dp, --free_gpu_memory_fraction ...)");
  if (flags.text({"--backend"}).value_or("pytorch") != "pytorch")
    reject("kvplan models only TensorRT-LLM's --backend pytorch");
  if (flags.count({"--max_beam_width"}) > 1)
    reject("kvplan does not model --max_beam_width above 1");
  flags.finish("TensorRT-LLM", kTrtllmHarmlessFlags);
}

Parallel read_trtllm_parallel(const Query& query, Flags& flags, bool attention_dp) {
  const Count tp = flags.ranks(query.tp, "--tp", {"--tp_size", "--tensor_parallel_size"});
  const Count pp = flags.ranks(query.pp, "--pp", {"--pp_size", "--pipeline_parallel_size"});
  const Count servers = query.dp.value_or(1);
  if (query.dcp > 1) reject("kvplan does not model --dcp for TensorRT-LLM");
  if (!attention_dp) return {.tp = tp, .pp = pp, .dp = servers};
  return {.pp = pp, .dp = times(tp, servers), .expert_replicas = tp};
}

TrtllmSettings read_trtllm(Deployment& result, const Query& query) {
  const EngineRules& rules = *query.engine;
  Flags flags(query.engine_args);
  TrtllmSettings s;
  s.fraction =
      agreed(query.memory_fraction,
             flags.number({"--free_gpu_memory_fraction", "--kv_cache_free_gpu_memory_fraction"}),
             "--memory-fraction", "--free_gpu_memory_fraction")
          .value_or(rules.number("fraction"));
  if (s.fraction <= 0 || s.fraction >= 1)
    reject("TensorRT-LLM's memory fraction must be between 0 and 1, not {}", s.fraction);
  s.batch_tokens = flags.count({"--max_num_tokens"}).value_or(rules.count("max_num_tokens"));
  s.batch_size = flags.count({"--max_batch_size"}).value_or(rules.count("max_batch_size"));
  s.attention_dp = flags.toggle({"--enable_attention_dp"}).value_or(false);
  result.parallel = read_trtllm_parallel(query, flags, s.attention_dp);

  const Model& model = *result.model;
  const auto length = flags.count({"--max_seq_len"});
  result.context = query.context.value_or(length.value_or(default_context(model)));
  result.context_from_flags = !query.context && length;
  result.length_limit = model.max_context;
  if (length) result.length_limit = std::min(*length, model.max_context.value_or(*length));
  const bool whole = flags.is_whole_command();
  s.max_length = length || whole ? length : result.context;
  s.chunks =
      flags.toggle({"--enable_chunked_prefill"}).value_or(!whole && s.max_length > s.batch_tokens);
  // A prompt must otherwise fit in one batch.
  if (!s.chunks && (whole || result.context > s.batch_tokens))
    result.length_limit = std::min(s.batch_tokens, result.length_limit.value_or(kMaxTokens));

  const auto flagged = flags.cache_dtype({"--kv_cache_dtype"});
  const CacheDtype automatic = default_cache_dtype(model);
  result.dtype =
      agreed(query.kv_dtype, flagged, "--kv-dtype", "--kv_cache_dtype").value_or(automatic);
  s.sets_dtype = result.dtype.key != automatic.key;
  if (s.sets_dtype && result.dtype.name != "fp8" && result.dtype.name != "nvfp4")
    reject("TensorRT-LLM offers this checkpoint a cache in {}, fp8 or nvfp4, not {}",
           automatic.name, result.dtype.name);
  refuse_unmodelled_trtllm(flags);
  return s;
}

PageGroup trtllm_group(const Query& query, const Shard& shard, const CacheDtype& dtype) {
  PageGroup group{.page_tokens = query.engine->count("page_tokens")};
  for (const Layer& layer : shard.layers) {
    const auto& a = layer.attention;
    if (!layer.states.empty() || !layer.side_caches.empty() || (a && a->caches != 1))
      reject(
          "kvplan has not established how TensorRT-LLM stores recurrent state, indexed caches "
          "or shared layers; use --engine vllm or ideal");
    if (a && a->window && query.engine->text("windows") == "unknown")
      reject(
          "kvplan has not established how TensorRT-LLM {} stores window layers; use --engine "
          "trtllm@1.2, which keeps all their tokens",
          query.engine->version);
    group.layers.push_back(static_cast<int>(group.layers.size()));
    if (a)
      group.page_bytes = plus(group.page_bytes, times(token_bytes(*a, dtype), group.page_tokens));
  }
  return group;
}

// A full batch through the widest layer, and fp32 logits for each of its requests.
Bytes trtllm_activation_bytes(const Deployment& d, const TrtllmSettings& s, const Shard& shard) {
  const Bytes token_bytes = plus(forward_bytes_per_token(*d.model, shard, d.parallel),
                                 expert_bytes_per_token(*d.model, shard, d.parallel),
                                 decompressed_bytes_per_token(shard));
  return plus(times(s.batch_tokens, token_bytes),
              times(4, std::min(s.batch_size, s.batch_tokens), d.model->vocabulary));
}

Ledger trtllm_ledger(const Deployment& d, const Query& query, const TrtllmSettings& s,
                     const Shard& shard) {
  // Brings the sum to the 3.8 and 4.1 GiB in the only two logs found, of one 8B model.
  constexpr Bytes kWorkspaceBytes = 1500 * kMiB;
  const Count ranks = times(d.parallel.tp, d.parallel.pp, d.parallel.expert_replicas);
  Ledger ledger{
      .total_bytes = query.gpu.memory_bytes,
      .outside_label = fmt::format("{:.3g}% of free memory, kept back", 100 * (1 - s.fraction)),
      .weights_bytes = plus(shard.weights_bytes, loading_bytes(*d.model, shard, d.parallel)),
      .overhead = {{"GPU context", gpu_context_bytes(query.gpu)},
                   {"activations", trtllm_activation_bytes(d, s, shard)},
                   {"graphs and workspaces", kWorkspaceBytes}}};
  if (ranks > 1) ledger.overhead.push_back({"collectives", communicator_bytes(query.gpu, ranks)});
  const Bytes overhead = ledger.overhead_bytes();
  const Bytes total = query.gpu.memory_bytes.value_or(0);
  const Bytes free = std::max<Bytes>(0, total - ledger.weights_bytes - overhead);
  settle_pool(ledger, query, total - scaled(free, 1 - s.fraction),
              plus(overhead * 3 / 4, ledger.weights_bytes / 50), overhead / 2);
  return ledger;
}

Allocation trtllm_allocation(const Deployment& d, const TrtllmSettings& s, const PageGroup& group,
                             Bytes pool_bytes) {
  const Count pages = std::max<Bytes>(0, pool_bytes) / std::max<Bytes>(1, group.page_bytes);
  Allocation allocation{
      .pools = {{.usable_bytes = times(pages, group.page_bytes), .groups = {group}}},
      .caps = {{fmt::format("--max_batch_size {}", s.batch_size), s.batch_size},
               {fmt::format("--max_num_tokens {}", s.batch_tokens), s.batch_tokens}},
      .logged_tokens = times(pages, group.page_tokens)};
  if (!s.chunks && d.context > s.batch_tokens)
    allocation.refusal = fmt::format(
        "a prompt must fit in --max_num_tokens {}; add --enable_chunked_prefill", s.batch_tokens);
  else if (d.length_limit && d.context > *d.length_limit)
    allocation.refusal = fmt::format("--max_seq_len and the model allow {} tokens, not {}",
                                     with_commas(*d.length_limit), with_commas(d.context));
  else if (pages == 0)
    allocation.refusal =
        "no memory is left for the cache; raise --tp_size or lower --max_num_tokens";
  return allocation;
}

void write_trtllm_command(Deployment& d, const Query& query, const TrtllmSettings& s) {
  d.command = {"trtllm-serve", launch_name(*d.model)};
  const auto add = [&](const std::string& flag, const auto& value) {
    d.command.insert(d.command.end(), {flag, fmt::format("{}", value)});
  };
  add("--kv_cache_free_gpu_memory_fraction", s.fraction);
  if (s.max_length) add("--max_seq_len", *s.max_length);
  add("--max_batch_size", s.batch_size);
  add("--max_num_tokens", s.batch_tokens);
  if (const Count tp = d.parallel.tp * d.parallel.expert_replicas; tp > 1) add("--tp_size", tp);
  if (d.parallel.pp > 1) add("--pp_size", d.parallel.pp);
  if (s.chunks) d.command.emplace_back("--enable_chunked_prefill");
  if (query.dp > 1) d.notes.push_back(fmt::format("Start {} such servers.", *query.dp));

  if (query.engine->flag("cache_flags")) {
    if (s.sets_dtype) add("--kv_cache_dtype", d.dtype.name);
    if (s.attention_dp) d.command.emplace_back("--enable_attention_dp");
  } else if (s.sets_dtype || s.attention_dp) {
    add("--extra_llm_api_options", "options.yml");
    d.notes.push_back(fmt::format(
        "options.yml must hold {{enable_attention_dp: {}, kv_cache_config: {{dtype: {}, "
        "free_gpu_memory_fraction: {}}}}}.",
        s.attention_dp, s.sets_dtype ? d.dtype.name : "auto", s.fraction));
  }
}

}  // namespace

Deployment deploy_trtllm(const Query& query) {
  if (query.gpu.amd) reject("TensorRT-LLM runs only on NVIDIA's GPUs; use --engine vllm or sglang");
  Deployment result{.model = served_weights(query.model, false, std::nullopt),
                    .shares_prefixes = true};
  const TrtllmSettings s = read_trtllm(result, query);
  const auto& layers = result.model->layers;
  const auto stage_layers =
      stage_layer_counts(std::ssize(layers), result.parallel.pp, Leftovers::first_stages);

  std::optional<double> fewest_pages;
  for (Shard& shard : shard_model(*result.model, result.parallel, stage_layers)) {
    const PageGroup group = trtllm_group(query, shard, result.dtype);
    Ledger ledger = trtllm_ledger(result, query, s, shard);
    const double pages = ratio(ledger.pool_bytes, std::max<Bytes>(1, group.page_bytes));
    if (fewest_pages && pages >= *fewest_pages) continue;
    fewest_pages = pages;
    result.expected = trtllm_allocation(result, s, group, ledger.pool_bytes);
    result.low = trtllm_allocation(result, s, group, ledger.pool_low_bytes);
    result.high = trtllm_allocation(result, s, group, ledger.pool_high_bytes);
    result.ledger = std::move(ledger);
    result.shard = std::move(shard);
  }

  write_trtllm_command(result, query, s);
  if (std::ranges::any_of(layers,
                          [](const Layer& l) { return l.attention && l.attention->window; }))
    result.notes.emplace_back(
        "TensorRT-LLM stores every token for window layers too, unless its "
        "max_attention_window is set.");
  if (!query.kv_pool_bytes)
    result.notes.emplace_back(
        "Almost no logs back TensorRT-LLM's overhead, so the range is wide. Give the "
        "pool that yours logs with --kv-pool.");
  return result;
}

}  // namespace kvplan

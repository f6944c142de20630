#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "core/text.h"
#include "sources/log_text.h"

namespace kvplan {
namespace {

// SGLang logs all of its several hundred arguments. These bear on memory; "name=usual value".
constexpr std::string_view kSglangMemoryArguments =
    "tp_size=1 pp_size=1 dp_size=1 attn_dp_size=1 enable_dp_attention enable_dp_lm_head "
    "moe_dense_tp_size mem_fraction_static context_length dtype=auto quantization "
    "kv_cache_dtype=auto json_model_override_args={} enable_multimodal attention_backend "
    "decode_attention_backend page_size=1 max_running_requests max_total_tokens "
    "disable_radix_cache disable_overlap_schedule disable_hybrid_swa_memory "
    "swa_full_tokens_ratio=0.8 max_mamba_cache_size mamba_full_memory_ratio=0.9 "
    "mamba_ssm_dtype=float32 mamba_scheduler_strategy=auto mamba_radix_cache_strategy=auto "
    "speculative_draft_model_path speculative_algorithm "
    "dcp_size=1 attn_cp_size=1 cpu_offload_gb=0 enable_lora moe_a2a_backend=none "
    "disaggregation_mode=null enable_unified_memory enable_hisparse language_only "
    "language_model_only kt_weight_path ep_num_redundant_experts=0 enable_symm_mem";

// SGLang logs no version, but each release brings words that no earlier one printed. Ascending.
constexpr std::string_view kSglangFirstPrinted =
    "0.4.0=server_args 0.4.4=gpu_id_step 0.4.5=deepep_mode 0.4.6=hicache_size 0.4.7=enable_eplb "
    "0.4.8=sleep_on_idle 0.4.9=crash_dump_folder 0.4.10=max_lora_rank 0.5.1=tool_server "
    "0.5.2=numa_node 0.5.3=enable_fp32_lm_head 0.5.4=modelopt_quant 0.5.5=rl_on_policy_target "
    "0.5.6=kt_method 0.5.7=rl_quant_profile 0.5.8=model_checksum 0.5.9=moe_dp_size "
    "0.5.10=gc_threshold 0.5.11=enable_http2 0.5.12=model_config_parser 0.5.13=trace_modules "
    "0.5.14=enable_prefill_cp 0.5.15=enable_tf32_matmul 0.5.16=dllm_fdfo 0.5.17=dwdp_size "
    "0.5.18=c128_page_size 0.5.19=gated_launch_port 0.5.20=uno_lora_path 0.5.21=boundary_reduction "
    "0.5.22=attn_dp_size 0.5.23=enable_paged_experts 1.0.1=cp_kv_layout";

struct SglangRank {
  std::optional<Bytes> free_before, weights, pool;
  bool closed = false;  // what loads after the pools comes from outside the fraction
  std::set<std::string_view> counted;
};

// "DP0 TP1" from "[2026-01-01 10:00:00 DP0 TP1] ...".
std::string sglang_rank_name(std::string_view line) {
  std::string name;
  for (const std::string_view tag : {" DP", " PP", " TP"})
    if (const auto index = number_after(line, tag)) name += fmt::format("{}{}", tag, *index);
  return name;
}

// "K size: 1.58 GB, V size: 1.58 GB", or a state pool's "conv_state size: 0.10GB, ...".
Bytes sum_of_sizes(std::string_view line) {
  Bytes sum = 0;
  for (auto rest = text_after(line, " size: "); rest; rest = text_after(*rest, " size: "))
    sum = plus(sum, gib_after(*rest, "").value_or(0));
  return sum;
}

void read_sglang_rank(SglangRank& rank, std::string_view line) {
  if (const auto free = gib_after(line, "Load weight begin. avail mem=")) {
    rank.closed = rank.pool.has_value();
    if (!rank.free_before) rank.free_before = free;
  }
  if (rank.closed) return;
  if (const auto rest = text_after(line, "Load weight end");
      rest && rank.counted.insert(*rest).second) {
    const auto left = gib_after(*rest, "avail mem=");
    if (const auto used = gib_after(*rest, "mem usage="))
      rank.weights = plus(rank.weights.value_or(0), *used);
    else if (left && rank.free_before)
      rank.weights = *rank.free_before - *left;
  }
  if (const auto rest = text_after(line, "Cache is allocated.");
      rest && rank.counted.insert(*rest).second)
    rank.pool = plus(rank.pool.value_or(0), sum_of_sizes(*rest));
}

void take_sglang_arguments(StartupLog& log, const std::vector<PythonField>& fields) {
  log.flags.clear();
  for (const std::string& argument : split(kSglangMemoryArguments, ' ')) {
    const std::vector<std::string> parts = split(argument, '=');
    const std::string* value = find_field(fields, parts[0]);
    if (value && *value != "False" && *value != parts.back())
      add_missing_flag(log, field_as_flag({parts[0], *value}));
  }
  const std::string* draft_tokens = find_field(fields, "speculative_num_draft_tokens");
  if (draft_tokens && find_field(fields, "speculative_algorithm"))
    add_missing_flag(log, {"--speculative-num-draft-tokens", *draft_tokens});
  if (const std::string* model = find_field(fields, "model_path")) log.model = *model;
}

// From 0.5.5 the logged fraction is the one that the aiter backend has already cut.
void restore_typed_fraction(StartupLog& log, std::string_view arguments) {
  const std::vector<std::string> aiter{"--attention-backend", "aiter"};
  if (!mentions(arguments, "rl_on_policy_target") || std::ranges::count(log.flags, aiter) == 0 ||
      log.max_length.value_or(kMaxTokens) <= 8192)
    return;
  for (auto& flag : log.flags)
    if (flag[0] == "--mem-fraction-static" && flag.size() == 2)
      flag[1] = fmt::format("{:.4g}", number_after(flag[1], "").value_or(0) / 0.85);
}

void read_sglang_capacity(StartupLog& log, std::string_view line) {
  if (const auto slots = count_after(line, "allocated. max_mamba_cache_size: "))
    log.state_slots = slots;
  if (const auto tokens = count_after(line, "max_total_num_tokens=")) {
    log.tokens = tokens;
    log.max_requests = count_after(line, "max_running_requests=");
    log.max_length = count_after(line, "context_len=");
  }
  if (const auto tokens = count_after(line, "full_layer_tokens=")) log.tokens = tokens;
  if (!log.tokens && mentions(line, "KV Cache is allocated"))
    log.tokens = count_after(line, "#tokens: ");
}

}  // namespace

StartupLog read_sglang_lines(LogLines lines) {
  StartupLog log{.engine = "sglang"};
  std::map<std::string, SglangRank> ranks;
  std::string_view arguments;
  bool fp8_cache = false;
  for (const std::string_view line : lines) {
    for (const std::string_view launcher : {"sglang.launch_server ", "sglang serve "})
      read_echoed_command(log, line, launcher);
    for (const std::string_view words : {"server_args=ServerArgs(", "server_args={"})
      if (const auto rest = text_after(line, words)) {
        arguments = line;
        take_sglang_arguments(log, python_fields(*rest));
      }
    read_sglang_capacity(log, line);
    if (mentions(line, "Load weight ") || mentions(line, "Cache is allocated."))
      read_sglang_rank(ranks[sglang_rank_name(line)], line);
    fp8_cache = fp8_cache || mentions(line, "cache dtype: torch.float8") ||
                mentions(line, "allocated. dtype: torch.float8");
  }
  for (const auto& [name, rank] : ranks) {
    if (rank.free_before &&
        rank.free_before < log.free_before_weights_bytes.value_or(*rank.free_before + 1))
      log.free_before_weights_bytes = rank.free_before;
    log.weights_bytes = std::max(log.weights_bytes, rank.weights);
    log.pool_bytes = std::max(log.pool_bytes, rank.pool);
  }
  if (fp8_cache) add_missing_flag(log, {"--kv-cache-dtype", "fp8_e4m3"});
  restore_typed_fraction(log, arguments);
  for (const std::string& release : split(kSglangFirstPrinted, ' ')) {
    const std::vector<std::string> parts = split(release, '=');
    if (mentions(arguments, parts[1])) log.version = parts[0];
  }
  log.version_inferred = !log.version.empty();
  return log;
}

}  // namespace kvplan

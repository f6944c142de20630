#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "sources/log_text.h"

namespace kvplan {
namespace {

// Each rank prints its own figures, and the tightest decides.
template <typename T>
void keep_least(std::optional<T>& kept, const std::optional<T>& seen) {
  if (seen && (!kept || *seen < *kept)) kept = seen;
}

struct VllmFigures {
  std::optional<Bytes> peak, peak_with_graphs, consumed, graphs, extended_pool, kept, captured;
  bool graphs_charged = false;
};

void read_vllm_version(StartupLog& log, std::string_view line) {
  for (const std::string_view words : {"LLM engine (v", "API server version ", "█  version "}) {
    const std::string_view rest = text_after(line, words).value_or("");
    std::string_view version = rest.substr(0, rest.find_first_not_of("0123456789."));
    if (version.ends_with('.')) version.remove_suffix(1);
    // A build from source without tags calls itself 0.1.dev123.
    if (std::ranges::count(version, '.') >= 2 && version.size() < 16) log.version = version;
  }
}

void read_vllm_memory(StartupLog& log, VllmFigures& figures, std::string_view line) {
  for (const std::string_view words : {"Model loading took ", "Loading model weights took "})
    log.weights_bytes = std::max(log.weights_bytes, gib_after(line, words));
  for (const std::string_view words : {"Available KV cache memory: ", "reserved for KV Cache is "})
    keep_least(log.pool_bytes, gib_after(line, words));
  keep_least(log.pool_bytes, gib_before(line, " GiB memory for KV Cache as specified"));
  if (mentions(line, "Extended KV cache to ") || mentions(line, "Memory after warmup: "))
    keep_least(figures.extended_pool, gib_after(line, "blocks ("));
  if (const auto rest = text_after(line, "Free memory on device"))
    keep_least(log.total_bytes, gib_after(*rest, "/"));
  keep_least(log.total_bytes, gib_after(line, "total_gpu_memory ("));

  figures.peak = std::max(figures.peak, gib_after(line, "torch peak memory increase: "));
  figures.peak_with_graphs =
      std::max(figures.peak_with_graphs, gib_before(line, " GiB for peak activation"));
  figures.kept = std::max(figures.kept, gib_before(line, " GiB kept for transient activations"));
  if (mentions(line, "Graph capturing finished"))
    figures.captured = std::max(figures.captured, gib_after(line, "took "));
  figures.consumed = std::max(figures.consumed, gib_before(line, " GiB for consumed memory"));
  figures.graphs = std::max(figures.graphs, gib_after(line, "Estimated CUDA graph memory: "));
  figures.graphs_charged =
      figures.graphs_charged || mentions(line, "graph memory profiling is enabled");
  log.non_torch_bytes =
      std::max({log.non_torch_bytes, gib_before(line, " GiB for non-torch memory"),
                gib_after(line, "non-torch forward increase memory: ")});
}

void read_vllm_capacity(StartupLog& log, std::string_view line) {
  keep_least(log.tokens, count_after(line, "KV cache size: "));
  keep_least(log.concurrency, number_after(line, "tokens per request: "));
  if (const auto length = count_after(line, "Maximum concurrency for ")) log.max_length = length;
  if (!log.max_length) log.max_length = count_after(line, "Using max model len ");
}

void take_vllm_arguments(StartupLog& log, const std::vector<PythonField>& fields) {
  constexpr std::array<std::string_view, 5> kNoFlags{"model", "model_tag", "host", "port",
                                                     "max_model_len"};
  log.flags.clear();
  for (const PythonField& field : fields)
    if (std::ranges::count(kNoFlags, field.name) == 0 && field.value != "None")
      add_missing_flag(log, field_as_flag(field));
  if (const std::string* model = find_field(fields, "model")) log.model = *model;
}

// The engine's own summary stands in where the arguments were not logged.
void take_vllm_summary(StartupLog& log, const std::vector<PythonField>& fields) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 7> kDefaults{
      {{"tensor_parallel_size", "1"},
       {"pipeline_parallel_size", "1"},
       {"data_parallel_size", "1"},
       {"decode_context_parallel_size", "1"},
       {"kv_cache_dtype", "auto"},
       {"enforce_eager", "False"},
       {"enable_prefix_caching", ""}}};
  for (const auto& [name, usual] : kDefaults)
    if (const std::string* value = find_field(fields, name); value && *value != usual)
      add_missing_flag(log, field_as_flag({std::string(name), *value}));
  if (const std::string* model = find_field(fields, "model")) log.model = *model;
  if (const std::string* length = find_field(fields, "max_seq_len"); length && !log.max_length)
    log.max_length = count_after(*length, "");
}

}  // namespace

StartupLog read_vllm_lines(LogLines lines) {
  StartupLog log{.engine = "vllm"};
  VllmFigures figures;
  std::optional<std::string> sampler;
  for (const std::string_view line : lines) {
    read_vllm_version(log, line);
    read_vllm_memory(log, figures, line);
    read_vllm_capacity(log, line);
    read_echoed_command(log, line, "vllm serve ");
    log.warm_start = log.warm_start || mentions(line, "Directly load ");
    if (mentions(line, "FlashInfer is not available")) sampler = "VLLM_USE_FLASHINFER_SAMPLER=0";
    if (mentions(line, "Using FlashInfer for top-p")) sampler = "VLLM_USE_FLASHINFER_SAMPLER=1";
    if (const auto rest = text_after(line, "non-default args: {"))
      take_vllm_arguments(log, python_fields(*rest));
    if (const auto rest = text_after(line, ") with config: "))
      take_vllm_summary(log, python_fields(*rest));
    if (const auto tokens = count_after(line, "enabled with max_num_batched_tokens="))
      add_missing_flag(log, {"--max-num-batched-tokens", std::to_string(*tokens)});
    if (const auto share = number_after(line, "Desired GPU memory utilization is ("))
      add_missing_flag(log, {"--gpu-memory-utilization", fmt::format("{}", *share)});
  }
  if (log.max_length) add_missing_flag(log, {"--max-model-len", std::to_string(*log.max_length)});
  if (figures.extended_pool) log.pool_bytes = figures.extended_pool;
  if (figures.graphs_charged) log.graph_bytes = figures.graphs;
  log.activation_bytes = figures.peak;
  if (!figures.peak && figures.peak_with_graphs)
    log.activation_bytes = *figures.peak_with_graphs - log.graph_bytes.value_or(0);
  if (figures.consumed && log.weights_bytes)
    log.non_torch_bytes = *figures.consumed - *log.weights_bytes;
  // From 0.34 what counts is measured after warm-up, and the rest is a first guess.
  if (figures.kept) {
    log.activation_bytes = figures.kept;
    log.graph_bytes = figures.captured;
    log.non_torch_bytes.reset();
  }
  // Later releases take as much with either sampler.
  if (sampler && (log.version.starts_with("0.10.") || log.version == "0.11.0"))
    add_missing_flag(log, {*sampler});
  return log;
}

}  // namespace kvplan

#include "sources/gpu_preset.h"

#include "core/text.h"

namespace kvplan {
namespace {

double parse_rate(std::string_view text) {
  const double rate = parse_number(text);
  if (rate < 1 || rate > 1e6) reject("{} is not a rate from 1 to 1,000,000", in_quotes(text));
  return rate;
}

int parse_compute_capability(std::string_view text) {
  const double version = parse_number(text);
  if (version < 1 || version >= 30)
    reject("{} is not a compute capability such as 9.0", in_quotes(text));
  return static_cast<int>(rounded(version * 10));
}

std::string exact_size(Bytes bytes) {
  return bytes % kMiB == 0 ? fmt::format("{}MiB", bytes / kMiB) : fmt::format("{}B", bytes);
}

}  // namespace

Gpu read_gpu_preset(const Yaml& document) {
  check_format(document, 1);
  document.allow_keys({"format", "name", "title", "source", "memory", "memory_estimated",
                       "smi_memory", "bandwidth_gb_s", "measured_bandwidth_gb_s", "tflops",
                       "compute_capability", "amd", "gpus_per_node"});
  Gpu gpu;
  gpu.name = document.at("name").text();
  gpu.title = document.text_or("title", gpu.name);
  gpu.source = document.text_or("source");
  gpu.memory_bytes = document.at("memory").as(parse_bytes);
  gpu.memory_estimated = document.get("memory_estimated", parse_bool).value_or(false);
  gpu.smi_memory_bytes = document.get("smi_memory", parse_bytes);
  gpu.bandwidth_gb_s = document.get("bandwidth_gb_s", parse_rate);
  gpu.measured_bandwidth_gb_s = document.get("measured_bandwidth_gb_s", parse_rate);
  gpu.tflops = document.get("tflops", parse_rate);
  gpu.compute_capability = document.get("compute_capability", parse_compute_capability);
  gpu.amd = document.get("amd", parse_bool).value_or(false);
  gpu.gpus_per_node = document.get("gpus_per_node", parse_count).value_or(gpu.gpus_per_node);
  return gpu;
}

std::string write_gpu_preset(const Gpu& gpu) {
  std::string text = "format: 1\n";
  const auto line = [&](std::string_view key, const auto& value) {
    text += fmt::format("{}: {}\n", key, value);
  };
  line("name", yaml_scalar(gpu.name));
  line("title", yaml_scalar(gpu.title));
  if (!gpu.source.empty()) line("source", yaml_scalar(gpu.source));
  line("memory", exact_size(gpu.memory_bytes.value()));
  if (gpu.memory_estimated) line("memory_estimated", true);
  if (gpu.smi_memory_bytes) line("smi_memory", exact_size(*gpu.smi_memory_bytes));
  if (gpu.bandwidth_gb_s) line("bandwidth_gb_s", *gpu.bandwidth_gb_s);
  if (gpu.measured_bandwidth_gb_s) line("measured_bandwidth_gb_s", *gpu.measured_bandwidth_gb_s);
  if (gpu.tflops) line("tflops", *gpu.tflops);
  if (const auto version = gpu.compute_capability)
    line("compute_capability", fmt::format("{}.{}", *version / 10, *version % 10));
  if (gpu.amd) line("amd", true);
  line("gpus_per_node", gpu.gpus_per_node);
  return text;
}

}  // namespace kvplan

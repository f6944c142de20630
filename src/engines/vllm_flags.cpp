#include "engines/vllm_flags.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/errors.h"
#include "core/text.h"

namespace kvplan {
namespace {

// From engine/arg_utils.py and the server's cli_args.py, 0.10 to 0.36.
constexpr std::string_view kVllmHarmlessFlags =
    "--model --served-model-name --tokenizer* --skip-tokenizer-init --trust-* --no-trust-* --seed "
    "--revision --code-revision --hf-token --config-format --generation-config "
    "--override-generation-config* --allowed-* --allow-* --download-dir --load-format "
    "--safetensors-* --model-loader-extra-config* --ignore-patterns --use-tqdm-on-load "
    "--no-use-tqdm-on-load --release-weight-page-cache --shuffle-safetensors-files "
    "--max-parallel-loading-workers --host --port --uds --grpc* --api-key --api-server-count -asc "
    "--https --ssl-* --enable-ssl-refresh --root-path --middleware --h11-* --headless* "
    "--uvicorn-* --disable-uvicorn-* --disable-access-log-* --disable-fastapi-docs "
    "--enable-offline-docs --disable-frontend-multiprocessing --enable-request-id-headers "
    "--chat-template* --default-chat-template-kwargs* --response-role --return-tokens-as-token-ids "
    "--enable-auto-tool-choice --exclude-tools-* --tool-* --reasoning-* --enable-reasoning "
    "--structured-outputs-config* --guided-decoding-* --logits-processor* --logprobs-mode "
    "--max-logprobs --enable-prompt-token* --enable-force-include-usage --enable-per-request-* "
    "--enable-server-load-tracking --enable-tokenizer-info-endpoint --sse-* --tokens-only "
    "--fingerprint-* --cohere-* --anthropic-* --max-tokenize-tokens --renderer-num-workers "
    "--log-* --logging-config* --max-log-len --disable-log-* --enable-log* --no-enable-log* "
    "--no-disable-log-* --aggregate-engine-logging --otlp-* --collect-detailed-traces "
    "--show-hidden-metrics-* --kv-cache-metrics* --cudagraph-metrics --enable-mfu-metrics "
    "--custom-histogram-buckets --jit-monitor-* --profiler-config* --watchdog-config* "
    "--kv-events-config* --shutdown-timeout --fail-on-environ-validation --swap-space "
    "--scheduling-policy --stream-interval --long-prefill-token-threshold* "
    "--max-num-partial-prefills --max-long-partial-prefills --max-num-queued-* "
    "--prefix-caching-hash-algo --calculate-kv-scales --disable-cascade-attn "
    "--max-seq-len-to-capture --distributed-* --master-* --nnodes -n --node-rank -r --numa-bind* "
    "--device-ids --ray-workers-use-nsight --disable-custom-all-reduce --data-parallel-rank -dpn "
    "--data-parallel-start-rank -dpr --data-parallel-size-local -dpl --data-parallel-address -dpa "
    "--data-parallel-rpc-port -dpp --data-parallel-backend -dpb --data-parallel-hybrid-lb -dph "
    "--data-parallel-external-lb -dpe --dcp-comm-backend --dcp-kv-cache-interleave-size "
    "--cp-kv-cache-interleave-size --expert-placement-strategy --enable-ep-weight-filter "
    "--enable-flashinfer-autotune --no-enable-flashinfer-autotune --media-io-kwargs* "
    "--mm-processor-cache-* --mm-shm-cache-* --mm-hasher-algorithm --disable-mm-preprocessor-cache "
    "--interleave-mm-strings --enable-sleep-mode --no-enable-lora --no-disable-sliding-window";

nlohmann::json vllm_object(std::string_view flag, const std::string& text) {
  constexpr std::size_t kMaxBytes = 4096;
  auto object = text.size() <= kMaxBytes ? nlohmann::json::parse(text, nullptr, false) : nullptr;
  if (!object.is_object())
    reject("{} needs a JSON object in single quotes, not {}", flag, in_quotes(text));
  return object;
}

Count parse_vllm_size(std::string_view text) {
  constexpr std::string_view kSuffixes = "kmgtKMGT";
  const std::size_t suffix = text.empty() ? std::string_view::npos : kSuffixes.find(text.back());
  if (suffix == std::string_view::npos) return parse_integer(text);
  const double unit = std::pow(suffix < 4 ? 1000.0 : 1024.0, static_cast<double>(suffix % 4 + 1));
  return rounded(parse_number(text.substr(0, text.size() - 1)) * unit);
}

}  // namespace

std::string vllm_choice(std::string_view flag, const std::optional<std::string>& value,
                        Flags::Names choices) {
  std::string choice = value ? lower_case(*value) : std::string(*choices.begin());
  if (std::ranges::count(choices, choice) == 0)
    reject("{} {} is not one that kvplan models: {}", flag, in_quotes(choice),
           join({choices.begin(), choices.end()}));
  return choice;
}

std::optional<Count> VllmFlags::size(Names names) {
  return parsed(names, [](const std::string& value) {
    const Count size = parse_vllm_size(value);
    if (size < 1) reject("{} must be positive", in_quotes(value));
    return size;
  });
}

std::optional<std::string> VllmFlags::keep_text(Names names) {
  auto value = text(names);
  auto& kept = settings_.kept_flags;
  if (value) kept.insert(kept.end(), {std::string(*names.begin()), *value});
  return value;
}

std::string VllmFlags::keep_choice(Names names, Names choices) {
  return vllm_choice(*names.begin(), keep_text(names), choices);
}

std::optional<Count> VllmFlags::keep_count(Names names) {
  keep_text(names);
  return count(names);
}

std::optional<bool> VllmFlags::keep_toggle(std::string_view on, std::string_view off) {
  const auto value = toggle({on}, {off});
  if (value) settings_.kept_flags.emplace_back(*value ? on : off);
  return value;
}

std::optional<std::string> VllmFlags::keep_environment(std::string_view name) {
  auto value = environment(name);
  if (value) settings_.kept_environment.push_back(fmt::format("{}={}", name, *value));
  return value;
}

std::optional<std::string> VllmFlags::keep_field(Names names, std::string_view key) {
  for (const std::string_view name : names)
    if (auto dotted = keep_text({fmt::format("{}.{}", name, key)})) return dotted;
  const auto whole = text(names);
  if (!whole) return std::nullopt;
  if (std::ranges::count(settings_.kept_flags, *names.begin()) == 0) keep_text(names);
  const nlohmann::json object = vllm_object(*names.begin(), *whole);
  const auto field = object.find(key);
  if (field == object.end() || field->is_null()) return std::nullopt;
  return field->is_string() ? field->get<std::string>() : field->dump();
}

void VllmFlags::allow_fields(Names names, Names known) {
  const auto whole = text(names);
  if (!whole) return;
  const nlohmann::json object = vllm_object(*names.begin(), *whole);
  for (const auto& field : object.items())
    if (std::ranges::count(known, field.key()) == 0)
      reject("{}: kvplan does not model {}, which can change vLLM's memory; remove it",
             *names.begin(), in_quotes(field.key()));
}

void VllmFlags::refuse_unread() const {
  static const std::vector<std::string> names = split(kVllmHarmlessFlags, ' ');
  static const std::vector<std::string_view> harmless(names.begin(), names.end());
  finish("vLLM", harmless);
}

}  // namespace kvplan

#include "engines/vllm/flags.h"

#include <algorithm>
#include <cmath>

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
    "--interleave-mm-strings --enable-sleep-mode --no-disable-sliding-window "
    "--disable-chunked-mm-input --no-disable-chunked-mm-input --lora-modules --max-cpu-loras "
    "--scheduler-reserve-full-isl --no-scheduler-reserve-full-isl";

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

std::string VllmFlags::keep_choice(Names names, Names choices) {
  const auto value = keep_text(names);
  return value ? vllm_choice(*names.begin(), value, choices) : std::string(*choices.begin());
}

FlagFields VllmFlags::keep_object(Names names, Names known) {
  FlagFields fields;
  if (empty()) return fields;
  if (keep_text(names)) fields = *parsed(names, flag_fields);
  for (const std::string_view name : names)
    for (const std::string& dotted : names_from(std::string(name) + ".")) {
      std::string key = dotted.substr(name.size() + 1);
      std::ranges::replace(key, '-', '_');
      fields[key] = *keep_text({dotted});
    }
  for (const auto& [path, value] : fields)
    if (known.size() > 0 && std::ranges::count(known, path.substr(0, path.find('.'))) == 0)
      reject("{}: kvplan does not model {}, which can change vLLM's memory; remove it",
             *names.begin(), in_quotes(path));
  return fields;
}

void VllmFlags::refuse_unread() const { finish("vLLM", kVllmHarmlessFlags); }

std::optional<std::string> field_of(const FlagFields& fields, std::string_view key) {
  const auto found = fields.find(key);
  return found == fields.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace kvplan

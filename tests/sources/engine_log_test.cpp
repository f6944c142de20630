#include "sources/engine_log.h"

#include <algorithm>
#include <random>

#include "core/errors.h"
#include "core/text.h"
#include "sources/calibration.h"
#include "support/catch.h"
#include "support/temp_folder.h"

namespace kvplan {
namespace {

constexpr std::string_view kVllmLog =
    "INFO [a.py:1] non-default args: {'model': 'acme/m', 'api_key': ['secret'], 'enforce_eager': "
    "True, "
    "'enable_prefix_caching': False, 'limit_mm_per_prompt': {'image': 0, 'on': True}, 'x': 'a, "
    "b'}\n"
    "INFO [b.py:2] Initializing a V1 LLM engine (v0.22.1rc2.dev3+g1) with config: model='acme/m', "
    "other=Thing(tensor_parallel_size=9), tensor_parallel_size=2, kv_cache_dtype=auto, last=1\n"
    "(Worker_TP0 pid=4) INFO Model loading took 7.5 GiB memory and 3.1 seconds\n"
    "(Worker_TP0 pid=4) INFO Estimated CUDA graph memory: 0.50 GiB total\n"
    "(Worker_TP1 pid=5) INFO Available KV cache memory: 60.00 GiB\n"
    "(Worker_TP0 pid=4) INFO Available KV cache memory: 60.25 GiB\n"
    "(Worker_TP0 pid=4) INFO CUDA graph memory profiling is enabled (default since v0.21.0).\n"
    "INFO GPU KV cache size: 983,040 tokens, Maximum concurrency for 8,192 tokens per request: "
    "120.00x\n"
    "INFO Free memory on device (78.5/79.25 GiB) on startup. Actual usage is 8.5 GiB for consumed "
    "memory (weights + non-torch), 2.5 GiB for peak activation, and 0.4 GiB for CUDAGraph "
    "memory.\n";

constexpr std::string_view kSglangLog =
    "[10:00:00] server_args=ServerArgs(model_path='/m/x', mem_fraction_static=0.8, tp_size=2, "
    "context_length=None, dp_size=1, disable_radix_cache=False, port=1, moe_dp_size=1)\n"
    "[10:00:01 TP0] Load weight begin. avail mem=23.00 GB\n"
    "[10:00:01 TP1] Load weight begin. avail mem=22.50 GB\n"
    "[10:00:02 TP0] Load weight end. type=X, avail mem=14.00 GB, mem usage=9.00 GB.\n"
    "[10:00:02 TP1] Load weight end. type=X, avail mem=13.50 GB, mem usage=9.00 GB.\n"
    "[10:00:03 TP0] Mamba Cache is allocated. max_mamba_cache_size: 47, conv_state size: 0.25GB, "
    "ssm_state size: 2.00GB\n"
    "[10:00:03 TP0] KV Cache is allocated. #tokens: 1000, K size: 2.50 GB, V size: 2.50 GB\n"
    "[10:00:03 TP1] KV Cache is allocated. #tokens: 1000, K size: 2.50 GB, V size: 2.50 GB\n"
    "[10:00:04 TP0] Load weight begin. avail mem=5.00 GB\n"
    "[10:00:05 TP0] Load weight end. type=Draft, avail mem=4.00 GB, mem usage=1.00 GB.\n"
    "[10:00:05 TP0] KV Cache is allocated. #tokens: 1000, K size: 0.10 GB, V size: 0.10 GB\n"
    "[10:00:06 TP0] max_total_num_tokens=1000, max_running_requests=9, context_len=4096\n";

std::string flags_in(const StartupLog& log) {
  std::vector<std::string> flags;
  flags.reserve(log.flags.size());
  for (const auto& flag : log.flags) flags.push_back(join(flag, " "));
  return join(flags, " | ");
}

std::string as_a_container_logs_it(std::string_view text) {
  std::string logged;
  for (const std::string& line : split(text, '\n'))
    logged += "2026-05-01T10:00:00.123456789Z pod-1 | \x1b[0;36m" + line + "\x1b[0m\r\n";
  return logged;
}

TEST_CASE("A vLLM log gives its version, model, flags and the tightest rank's memory") {
  const std::string text = GENERATE(std::string(kVllmLog), as_a_container_logs_it(kVllmLog));
  const StartupLog log = read_startup_log(text);
  CHECK(log.engine == "vllm");
  CHECK(log.version == "0.22.1");
  CHECK(log.model == "acme/m");
  CHECK(
      flags_in(log) ==
      R"(--enforce-eager | --no-enable-prefix-caching | --limit-mm-per-prompt {"image": 0, "on": true})"
      " | --x a, b | --tensor-parallel-size 2 | --max-model-len 8192");
  CHECK(log.total_bytes == 79 * kGiB + 256 * kMiB);
  CHECK(log.weights_bytes == 7680 * kMiB);
  CHECK(log.non_torch_bytes == kGiB);
  CHECK(log.activation_bytes == 2 * kGiB);  // the logged peak includes the graphs
  CHECK(log.pool_bytes == 60 * kGiB);
  CHECK(log.tokens == 983'040);
  CHECK(log.concurrency == 120);
}

TEST_CASE("An SGLang log's pools add up for one rank, without a draft that loads after them") {
  const std::string text = GENERATE(std::string(kSglangLog), as_a_container_logs_it(kSglangLog));
  const StartupLog log = read_startup_log(text);
  CHECK(log.engine == "sglang");
  CHECK(log.version == "0.5.9");
  CHECK(log.version_inferred);
  CHECK(flags_in(log) == "--tp-size 2 | --mem-fraction-static 0.8");
  CHECK(log.free_before_weights_bytes == 23'040 * kMiB);
  CHECK(log.weights_bytes == 9 * kGiB);
  CHECK(log.pool_bytes == 7424 * kMiB);
  CHECK(log.tokens == 1000);
  CHECK(log.state_slots == 47);
  CHECK(log.max_requests == 9);
}

TEST_CASE("Of several start-ups the last with figures counts, and only until it serves") {
  const StartupLog log = read_startup_log(
      std::string(kSglangLog) + std::string(kVllmLog) +
      "INFO Extended KV cache to 9 blocks (61.00 GiB).\nINFO:     Application startup complete.\n"
      "torch.OutOfMemoryError: CUDA out of memory.\nINFO non-default args: {'model': "
      "'cut/short'}\n");
  CHECK(log.starts == 2);
  CHECK(log.model == "acme/m");
  CHECK(log.pool_bytes == 61 * kGiB);
  CHECK_FALSE(log.failure);
}

TEST_CASE("A failed start-up keeps its error, and an echoed command stands in for the arguments") {
  const StartupLog log = read_startup_log(
      "+ vllm serve acme/m --api-key secret --max-num-seqs 4\nINFO Available KV cache memory: "
      "-1.50 GiB\n"
      "ValueError: No available memory for the cache blocks.\n");
  CHECK(log.model == "acme/m");
  CHECK(flags_in(log) == "--max-num-seqs 4");
  CHECK(log.pool_bytes == -1536 * kMiB);
  CHECK(log.failure == "No available memory for the cache blocks.");
}

TEST_CASE("A log copied from a web page reads the same") {
  CHECK(read_startup_log("GPU KV\u00a0cache size:\u00a01,024 tokens").tokens == 1024);
}

TEST_CASE("Damaged logs are read or refused") {
  CHECK_THROWS_AS(read_startup_log(""), InputError);
  CHECK_THROWS_AS(read_startup_log("GPU KV cache size: 99999999999999999999 tokens\x1b["),
                  InputError);
  std::mt19937 random(3);
  int read = 0;
  for (int trial = 0; trial < 300; ++trial) {
    std::string text(trial % 2 == 0 ? kVllmLog : kSglangLog);
    constexpr std::string_view kBreaking = "'\"{[(,=:\\\n\x1b-9";
    for (int i = 0; i < 20; ++i)
      text[random() % text.size()] = kBreaking[random() % kBreaking.size()];
    text.resize(text.size() - random() % 300);
    try {
      read += read_startup_log(text).has_figures() ? 1 : 0;
    } catch (const InputError& error) {
      CHECK(std::string_view(error.what()).starts_with("no vLLM or SGLang"));
    }
  }
  CHECK(read > 250);
}

TEST_CASE("A calibration reads back, and a newer format is refused") {
  const TempFolder folder;
  const std::string text = write_calibration({"vllm", "0.20", "a: #b", "", 2, 4, -12'345'678'901});
  const Calibration read = read_calibration(folder.write("c.yaml", text));
  CHECK(read.version == "0.20");
  CHECK(read.model == "a: #b");
  CHECK(read.pp == 4);
  CHECK(read.correction_bytes == -12'345'678'901);
  CHECK_THROWS_AS(read_calibration(folder.write("d.yaml", "format: 2\nengine: vllm\n")),
                  InputError);
}

}  // namespace
}  // namespace kvplan

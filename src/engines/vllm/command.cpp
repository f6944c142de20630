#include "engines/engine.h"
#include "engines/vllm/flags.h"

namespace kvplan {

std::vector<std::string> vllm_command(const Query& query, const VllmSettings& settings) {
  std::vector<std::string> words = settings.kept_environment;
  if (!words.empty()) words.insert(words.begin(), "env");
  words.insert(words.end(), {"vllm", "serve", launch_name(*settings.model)});
  const auto add = [&](std::string_view flag, const auto& value) {
    words.emplace_back(flag);
    words.push_back(fmt::format("{}", value));
  };

  if (settings.length_flagged || settings.max_length == settings.context)
    add("--max-model-len", settings.length_fitted ? -1 : settings.max_length);
  // Defaults drift between releases, so these are always spelt out.
  add("--gpu-memory-utilization", settings.utilization);
  add("--max-num-seqs", settings.max_sequences);
  add("--max-num-batched-tokens", settings.batch_tokens);
  if (settings.pool_bytes && query.engine->flag("pool_flag"))
    add("--kv-cache-memory-bytes", *settings.pool_bytes);
  if (const auto type = vllm_cache_flag(settings)) add("--kv-cache-dtype", *type);

  const Parallel& parallel = settings.parallel;
  if (parallel.tp > 1) add("--tensor-parallel-size", parallel.tp);
  if (parallel.pp > 1) add("--pipeline-parallel-size", parallel.pp);
  if (parallel.dp > 1) add("--data-parallel-size", parallel.dp);
  if (parallel.dcp > 1) add("--decode-context-parallel-size", parallel.dcp);

  if (settings.expert_parallel) words.emplace_back("--enable-expert-parallel");

  if (!settings.prefix_caching)
    words.emplace_back("--no-enable-prefix-caching");
  else if (has_recurrent_state(*settings.model))
    words.emplace_back("--enable-prefix-caching");
  words.insert(words.end(), settings.kept_flags.begin(), settings.kept_flags.end());
  return words;
}

}  // namespace kvplan

#include "engines/llama_cpp/words.h"

#include <algorithm>
#include <array>

#include "core/errors.h"
#include "core/text.h"

namespace kvplan::llama_cpp {
namespace {

constexpr std::string_view kHarmless =
    "-m --model -mu --model-url -hf* --hf-repo --hf-file --hf-token -dr --docker-repo -a --alias "
    "--tags --offline --check-tensors --host --port --reuse-port --path --api-* --ssl-* --cors-* "
    "--no-cors-* -to --timeout --ui* --no-ui* --webui* --no-webui* --tools* -ag -no-ag --agent "
    "--no-agent --mcp-* --media-* --metrics --props --slots --no-slots --slot-* -sps --sse-* "
    "--sleep-idle-seconds --log-* --no-log-* -v -lv --verbos* --perf --no-perf -t -tb --threads* "
    "-C -Cr -Cb -Crb --cpu-mask* --cpu-range* --cpu-strict* --prio* --poll* --numa --mlock --mmap "
    "--no-mmap -dio -ndio --direct-io --no-direct-io -lm --load-mode -lzm --lazy-mode --repack "
    "-nr --no-repack --no-host --op-offload --no-op-offload -mg --main-gpu --warmup --no-warmup "
    "-cb -nocb --cont-batching --no-cont-batching -cram --cache-ram --cache-reuse --cache-prompt "
    "--no-cache-prompt --cache-idle-slots --no-cache-idle-slots -ctxcp --ctx-checkpoints "
    "--swa-checkpoints -cpent -cms --checkpoint-* --context-shift --no-context-shift -dt "
    "--defrag-thold -fit* --fit* -n --predict --n-predict --keep --jinja --no-jinja "
    "--chat-template* -rea --reasoning* --no-reasoning* --skip-chat-parsing "
    "--no-skip-chat-parsing --prefill-assistant --no-prefill-assistant -r --reverse-prompt -sp "
    "--special --spm-infill -e --escape --no-escape --pooling --embd-normalize -s --seed --sampl* "
    "--temp* --top-* --min-p --typical* --xtc-* --repeat-* --presence-penalty --frequency-penalty "
    "--dry-* --adaptive-* --dynatemp-* --mirostat* --ignore-eos -l --logit-bias --grammar* -j -jf "
    "--json-schema* --rope-freq-base --yarn-* --no-mmproj* --spec-ngram-*";

// The variables that are not named after their flag, or that stand for a switch.
struct Variable {
  std::string_view name;
  std::string_view flag;
  std::string_view flag_if_off;
};
constexpr auto kVariables = std::to_array<Variable>({
    {"n-parallel", "--parallel"},
    {"batch", "--batch-size"},
    {"ubatch", "--ubatch-size"},
    {"rope-scaling-type", "--rope-scaling"},
    {"think", "--reasoning-format"},
    {"think-budget", "--reasoning-budget"},
    {"endpoint-metrics", "--metrics"},
    {"endpoint-props", "--props"},
    {"endpoint-slots", "--slots"},
    {"static-path", "--path"},
    {"kv-unified", "--kv-unified", "--no-kv-unified"},
    {"kv-offload", "--kv-offload", "--no-kv-offload"},
    {"swa-full", "--swa-full", "--swa-full=false"},
    {"cpu-moe", "--cpu-moe", "--cpu-moe=false"},
    {"embeddings", "--embeddings", "--embeddings=false"},
});

}  // namespace

std::string_view harmless_flags() { return kHarmless; }

bool parse_switch(std::string_view text) {
  if (text == "1" || text == "enabled") return true;
  return text != "0" && text != "disabled" && parse_bool(text);
}

std::vector<std::string> variables_as_flags(const std::vector<std::string>& words) {
  constexpr std::string_view kPrefix = "LLAMA_ARG_";
  std::vector<std::string> flags;
  for (const std::string& word : words) {
    const std::size_t start = word.starts_with("--env=") ? 6 : 0;
    const std::size_t equals = word.find('=', start);
    if (word.compare(start, kPrefix.size(), kPrefix) != 0 || equals == std::string::npos) continue;
    std::string name = lower_case(word.substr(0, equals).substr(start + kPrefix.size()));
    std::ranges::replace(name, '_', '-');
    const std::string value = word.substr(equals + 1);
    const auto* known = std::ranges::find(kVariables, name, &Variable::name);
    if (known == kVariables.end())
      flags.push_back(fmt::format("--{}={}", name, value));
    else if (known->flag_if_off.empty())
      flags.push_back(fmt::format("{}={}", known->flag, value));
    else
      flags.emplace_back(blaming(name, [&] { return parse_switch(value); }) ? known->flag
                                                                            : known->flag_if_off);
  }
  return flags;
}

}  // namespace kvplan::llama_cpp

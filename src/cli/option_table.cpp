#include "cli/option_table.h"

#include <algorithm>
#include <array>

#include "core/text.h"

namespace kvplan {
namespace {

constexpr std::string_view kSizing = "size fit compare plan verify explain";
constexpr std::string_view kReshaping = "size fit compare plan verify explain import";
constexpr std::string_view kServing = "fit compare plan verify explain";
constexpr std::string_view kOneCard = "fit compare verify explain";
constexpr std::string_view kPlanning = "fit compare plan";
constexpr std::string_view kReporting = "size fit compare plan check verify explain list";

constexpr std::array kOptionSpecs = std::to_array<OptionSpec>({
    {"model", "MODEL", "explain", "The model, where the log's own cannot be found"},
    {"gpu", "GPU", kServing,
     "A preset (kvplan list gpus), a preset file, or auto for the local card"},
    {"memory", "SIZE", kServing,
     "One GPU's memory as CUDA reports it; alone, or overriding the preset's"},
    {"context", "TOKENS", kSizing,
     "Tokens a conversation; 8k is 8,192. Default: 8k, or the model's limit if lower"},
    {"conversations", "N", kServing, "How many conversations must fit at once"},
    {"kv-dtype", "DTYPE", kSizing,
     "The cache's type: bf16, fp8, int8, nvfp4, q8_0, q4_0 and the like; 6bit for a what-if"},
    {"attention", "VARIANT", kReshaping,
     "What-if on the shape: mha, gqa:8, mqa, mla or mla:256+32"},
    {"window", "TOKENS", kReshaping, "What-if: a sliding window in every attention layer"},
    {"weights", "SIZE", kReshaping, "The whole model's weights, where you know them"},
    {"weight-dtype", "DTYPE", kReshaping,
     "Recompute the weights in bf16, fp8, int4, nvfp4 and the like"},
    {"as", "FAMILY", kReshaping, "Read a config.json as this known model type"},
    {"engine", "ENGINE", kServing,
     "vllm (default), sglang, trtllm, llama.cpp or ideal; pin a release with vllm@0.19.0"},
    {"engine-args", "FLAGS", kServing, "The engine's own flags or whole command line, pasted"},
    {"kv-pool", "SIZE", kOneCard,
     "One GPU's cache pool, where it is known; the budget is then not checked"},
    {"tp", "N", kServing, "Tensor-parallel size"},
    {"pp", "N", kServing, "Pipeline-parallel size"},
    {"dp", "N", kServing, "Data-parallel replicas"},
    {"dcp", "N", kServing, "Decode-context-parallel size"},
    {"memory-fraction", "SHARE", kServing,
     "The engine's memory fraction, in that engine's meaning"},
    {"calibration", "FILE", kOneCard, "Overhead measured by explain --save"},
    {"lengths", "FILE", kPlanning,
     "Real conversation lengths: CSV, JSON Lines, or one number a line"},
    {"risk", "SHARE", kPlanning,
     "With --lengths, the accepted chance of overflowing the pool. Default: 1%"},
    {"shared-prefix", "TOKENS", kPlanning,
     "Leading tokens common to all conversations, stored once where the engine can"},
    {"tpot", "MS", kPlanning, "The longest acceptable time per output token"},
    {"price", "GPU=N", "plan", "A GPU's hourly price, to rank by cost; repeat it or give a list"},
    {"max-gpus", "N", "plan", "The most GPUs that an option may use"},
    {"top", "N", "plan", "How many options to show"},
    {"baseline", "FILE", "check", "Fail where capacity fell against this saved baseline"},
    {"max-drop", "SHARE", "check", "The fall against --baseline that still passes"},
    {"save-baseline", "FILE", "check", "Write the present capacities as a baseline"},
    {"device", "N", "verify", "The CUDA device's number, or all. Default: 0"},
    {"min-bandwidth", "LIMIT", "verify",
     "Fail where a pure read is slower than this: 90% of peak, or 3000GB/s"},
    {"save", "FILE", "verify", "Write a GPU preset with the measured memory and bandwidth"},
    {"save", "FILE", "explain", "Write a calibration for --calibration"},
    {"save", "FILE", "import", "Write the preset here instead of to standard output"},
    {"name", "NAME", "import", "The preset's name"},
    {"plot", "FILE", "fit", "Draw the memory ledger as SVG"},
    {"plot", "FILE", "compare", "Draw conversations against context as SVG"},
    {"presets", "FILE", "size fit compare plan check verify explain list import",
     "Your own preset file, or a folder of them; also from KVPLAN_PRESETS"},
    {"format", "FORMAT", kReporting, "The output's form"},
    {"json", "", kReporting, "The same as --format json"},
});

constexpr std::string_view kTableFormats = "text json csv markdown";

constexpr std::array kCommandSpecs = std::to_array<CommandSpec>({
    {"size", "MODEL", kTableFormats, run_size,
     "Bytes per token and per conversation, layer kind by layer kind",
     "kvplan size deepseek-v3 --context 128k\n"
     "kvplan size llama-3-8b --attention mha --kv-dtype fp8"},
    {"fit", "MODEL", kTableFormats, run_fit,
     "How many conversations fit, how long they can be, or whether N do",
     "kvplan fit llama-3-8b --gpu h100 --context 8k\n"
     "kvplan fit llama-3-8b --gpu h100 --conversations 100\n"
     "kvplan fit llama-3-70b --gpu h100 --tp 4 --context 8k --conversations 50"},
    {"compare", "MODEL...", kTableFormats, run_compare,
     "fit over lists of models, --attention, --gpu, --context, --kv-dtype and --tp",
     "kvplan compare llama-3-8b --gpu h100 --attention mha,gqa:8,mqa,mla\n"
     "kvplan compare llama-2-7b llama-3-8b --gpu l40s,h100 --context 2k,4k"},
    {"plan", "MODEL", kTableFormats, run_plan,
     "Which GPUs, how many, split how, and the launch command",
     "kvplan plan llama-3-70b --context 8k --conversations 200\n"
     "kvplan plan llama-3-8b --context 8k --conversations 50 --price h100=3,l4=0.6"},
    {"check", "[FILE]", "text json csv markdown junit github", run_check,
     "Whether every requirement in kvplan.yaml holds; for CI",
     "kvplan check\n"
     "kvplan check --baseline capacity.json --max-drop 5% --format github"},
    {"verify", "MODEL", kTableFormats, run_verify,
     "What fits on this machine's GPU, and how fast, by measurement",
     "kvplan verify llama-3-8b --context 8k\n"
     "kvplan verify llama-3-8b --device all --min-bandwidth 90% --json"},
    {"explain", "LOG", "text json", run_explain,
     "Why a vLLM or SGLang start-up log shows the capacity it does",
     "kvplan explain server.log --gpu h100 --save calibration.yaml\n"
     "docker logs vllm 2>&1 | kvplan explain -"},
    {"list", "models|gpus", kTableFormats, run_list, "The model or GPU presets",
     "kvplan list models\n"
     "kvplan list gpus --json"},
    {"import", "MODEL", "", run_import, "A YAML preset from any model source",
     "kvplan import Qwen/Qwen3-8B --name my-model --save my-model.yaml"},
    {"generate", "bash|zsh|fish|man", "", run_generate, "Shell completions, or the man page",
     "kvplan generate bash > ~/.local/share/bash-completion/completions/kvplan"},
});

}  // namespace

std::vector<OptionSpec> CommandSpec::options() const {
  std::vector<OptionSpec> taken;
  for (const OptionSpec& option : kOptionSpecs)
    if (std::ranges::count(split(option.commands, ' '), name) > 0) taken.push_back(option);
  return taken;
}

std::span<const CommandSpec> command_specs() { return kCommandSpecs; }

}  // namespace kvplan

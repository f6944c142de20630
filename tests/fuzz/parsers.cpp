// libFuzzer's entry point for the parser that KVPLAN_FUZZ_PARSER names. Any outcome but an answer
// or an InputError is a find.

#include <cstdlib>
#include <fstream>
#include <functional>
#include <map>
#include <sstream>

#include "checkpoint/fixtures.h"
#include "core/shell.h"
#include "engines/launcher.h"
#include "planning/fit.h"
#include "sources/catalog.h"
#include "sources/checkpoint/gguf_model.h"
#include "sources/checkpoint/safetensors.h"
#include "sources/config/config.h"
#include "sources/embedded.h"
#include "sources/engine_log.h"
#include "sources/model_preset.h"
#include "sources/trace.h"

namespace kvplan {
namespace {

template <typename Work>
void attempt(const Work& work) {
  try {
    work();
  } catch (const InputError&) {
    return;
  }
}

Catalog& shared_catalog() {
  static Catalog catalog;
  return catalog;
}

void plan_everywhere(const std::shared_ptr<const Model>& model,
                     const std::vector<std::string>& args = {}) {
  validate(*model);
  for (const char* engine : {"vllm", "vllm@0.19.0", "sglang", "trtllm", "llama.cpp", "ideal"})
    try_evaluate({model, shared_catalog().gpu("h100"), shared_catalog().engine(engine), args});
}

void fuzz_sizes(std::string_view text) {
  attempt([&] { format_bytes(parse_bytes(text)); });
  attempt([&] { with_commas(parse_tokens(text)); });
  attempt([&] { with_commas(parse_integer(text)); });
  attempt([&] { parse_share(text); });
  attempt([&] { parse_milliseconds(text); });
  attempt([&] { parse_cache_dtype(text); });
  attempt([&] { Catalog().engine(std::string(text)); });
}

void fuzz_flags(std::string_view text) {
  const std::vector<std::string> words = with_scripts_opened(split_shell_words(text));
  if (split_shell_words(shell_line(words)) != words) std::abort();
  for (const char* model : {"gemma-3-1b", "qwen3.5-0.8b", "deepseek-v2-lite"})
    plan_everywhere(shared_catalog().model(model), words);
}

void fuzz_preset(std::string_view text) {
  const Model model = read_model_preset(parse_yaml(text, "input"));
  plan_everywhere(std::make_shared<Model>(model));
}

struct Parser {
  std::function<void(std::string_view)> parse;
  std::vector<std::string> seeds;
};

std::map<std::string, Parser> all_parsers() {
  const auto preset = [](const char* name) {
    return std::string(find_embedded("models", name)->text);
  };
  return {
      {"sizes", {fuzz_sizes, {"79.19 GiB", "8,192", "1.5k", "90%", "50ms", "vllm@0.19.0"}}},
      {"flags",
       {fuzz_flags,
        {"vllm serve m -tp 2 --max-model-len 32k --max-num-seqs 8 --block-size 16",
         R"(--speculative-config '{"method": "mtp", "num_speculative_tokens": 2}')",
         "--tp-size 2 --context-length 4096 --page-size 1 --mem-fraction-static 0.8",
         "docker run vllm/vllm-openai:v0.19.0 -c 'python3 -m vllm --model m -tp 2'",
         "llama-server -m m", "--tp_size 2 --max_seq_len 4096 --max_batch_size 8",
         "-c 8192 -np 2 -ctk q8_0 -ts 1,1"}}},
      {"logs",
       {read_startup_log,
        {"INFO 01-01 00:00:00 [core.py:1] Initializing a V1 LLM engine (v0.19.0) with config: "
         "model='m', max_seq_len=8192, tensor_parallel_size=1\nnon-default args: {'a': 1}\n"
         "Model loading took 15.0 GiB memory\nAvailable KV cache memory: 55.0 GiB\n"
         "GPU KV cache size: 450,560 tokens\n",
         "[2026-01-01 00:00:00 TP0] server_args=ServerArgs(model_path='m', tp_size=1)\n"
         "Load weight end. avail mem=60.0 GB, mem usage=15.0 GB.\n"
         "KV Cache is allocated. #tokens: 1000, K size: 1.0 GB, V size: 1.0 GB\n"
         "max_total_num_tokens=1000, max_running_requests=8, context_len=8192\n"}}},
      {"gguf",
       {[](std::string_view bytes) {
          plan_everywhere(
              std::make_shared<Model>(model_from_gguf(read_gguf_header(ByteCursor(bytes)), {})));
        },
        {gguf_file("llama").bytes(),
         gguf_file("gemma3", {{"attention.sliding_window", {512}}}).bytes(),
         gguf_file("jamba", {{"attention.head_count_kv", {0, 0, 0, 2, 0, 0, 0, 2}},
                             {"ssm.conv_kernel", {4}},
                             {"ssm.inner_size", {512}},
                             {"ssm.state_size", {16}}})
             .bytes()}}},
      {"safetensors",
       {[](std::string_view bytes) {
          attempt([&] { read_safetensors_header(ByteCursor(bytes)); });
          parse_shard_index(bytes);
        },
        {safetensors_file({{"a", 4}, {"b", 8, "F32"}}),
         sharded_checkpoint(2, 4).at("model.safetensors.index.json")}}},
      {"config",
       {[](std::string_view text) {
          plan_everywhere(std::make_shared<Model>(model_from_config({std::string(text)}, {})));
        },
        {llama_config(
             R"("quantization_config": {"quant_method": "awq", "bits": 4, "group_size": 128})"),
         R"({"model_type": "qwen3_next", "num_hidden_layers": 4, "linear_key_head_dim": 64})",
         R"({"model_type": "gemma3", "text_config": {"num_hidden_layers": 6, "sliding_window": 8}})"}}},
      {"presets",
       {fuzz_preset, {preset("deepseek-v3.2"), preset("jamba-v0.1"), preset("gemma-3-1b")}}},
      {"traces",
       {[](std::string_view text) {
          std::istringstream stream{std::string(text)};
          parse_lengths(stream, "input");
        },
        {"input_tokens,output_tokens\n10,\"2,000\"\n",
         "{\"input_length\": 1, \"output_length\": 2}\n", "1\n2\n"}}},
  };
}

// Also writes its seeds into the working folder, which is the corpus.
const Parser& chosen_parser() {
  static const Parser kParser = [] {
    const char* name = std::getenv("KVPLAN_FUZZ_PARSER");
    Parser parser = all_parsers().at(name ? name : "");
    for (std::size_t i = 0; i < parser.seeds.size(); ++i)
      std::ofstream(fmt::format("seed-{}", i), std::ios::binary) << parser.seeds[i];
    return parser;
  }();
  return kParser;
}

}  // namespace
}  // namespace kvplan

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  kvplan::chosen_parser();
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  kvplan::attempt([&] { kvplan::chosen_parser().parse({data, size}); });
  return 0;
}

#include "support/catch.h"
#include "support/run_cli.h"
#include "support/temp_folder.h"

namespace kvplan {
namespace {

CliResult fit_pasted(const std::string& line, std::vector<std::string> more = {"--json"}) {
  more.insert(more.begin(), {"fit", "llama-3.1-8b", "--gpu", "h100", "--engine-args=" + line});
  return run_cli(more);
}

}  // namespace

TEST_CASE("a line's flags are read however it is wrapped") {
  const std::string line =
      GENERATE("vllm serve m --gpu-memory-utilization 0.5",
               R"(--gpu-memory-utilization 0.5 -cc '{"custom_ops": ["+vllm_op"]}')",
               "sh -c 'vllm serve m --gpu-memory-utilization 0.5'",
               "docker run --entrypoint bash img -lc 'cd /a && exec vllm "
               "serve m --gpu-memory-utilization 0.5'",
               R"(["vllm serve m --gpu-memory-utilization 0.5"])",
               R"(["--model","m","--gpu-memory-utilization","0.5"])",
               R"([/bin/sh, -c, "vllm serve m --gpu-memory-utilization 0.5"])",
               "- --model=m\n- --gpu-memory-utilization\n- '0.5'\n",
               "docker run lmsysorg/sglang:latest python3 -m "
               "sglang.launch_server --mem-fraction-static 0.5");
  CAPTURE(line);
  const CliResult result = fit_pasted(line);
  REQUIRE(result.status == 0);
  CHECK(result.number("memory.budget_bytes") / result.number("memory.total_bytes") ==
        Approx(0.5).margin(0.005));
}

TEST_CASE("a line that may hide flags, or that contradicts the question, is refused") {
  const auto [line, engine, cause] = GENERATE(table<std::string, std::string, std::string>({
      {"vllm serve m $VLLM_ARGS", "vllm", "may hold flags"},
      {R"(vllm serve m --trust-remote-code "$@")", "vllm", "may hold flags"},
      {R"(args: ["--max-model-len","1024"])", "vllm", "neither a flag nor a model"},
      {"vllm serve meta-llama/Llama-3.1-70B-Instruct", "vllm", "which is not 'llama-3.1-8b'"},
      {"trtllm-serve m", "vllm", "which starts trtllm"},
      {"docker run vllm/vllm-openai:v0.10.2 --model m", "vllm@0.19.0", "image"},
  }));
  CAPTURE(line);
  const CliResult result = fit_pasted(line, {"--engine", engine});
  CHECK(result.status == 2);
  CHECK_THAT(result.err, mentions(cause));
  CHECK(run_shell("kvplan fit qwen3-32b --gpu h100 --engine-args 'vllm serve Qwen/Qwen3-32B-AWQ'")
            .status == 2);
}

TEST_CASE("a line names its engine, release and model") {
  CHECK(fit_pasted("trtllm-serve m").text("engine.name") == "trtllm");
  const CliResult image = fit_pasted("docker run vllm/vllm-openai:v0.10.2-x86_64 --model me/tuned");
  CHECK(image.text("engine.version") == "0.10.2");
  CHECK_THAT(image.text("engine.command"), mentions("vllm serve me/tuned"));
  CHECK_THAT(image.out, mentions("'me/tuned', which is taken to have this shape"));
  CHECK(fit_pasted("vllm serve $MODEL --port $PORT").status == 0);
}

TEST_CASE("a server that starts with too short a length is said to turn conversations away") {
  for (const char* line : {"vllm serve m --max-model-len 8192", "trtllm-serve m"}) {
    const CliResult result = fit_pasted(line, {"--context", "32k"});
    CHECK(result.status == 1);
    CHECK_THAT(result.out, mentions("would turn these conversations away"));
  }
  CHECK(fit_pasted("trtllm-serve m --enable_chunked_prefill", {"--context", "32k"}).status == 0);
  CHECK_THAT(fit_pasted("vllm serve m --max-model-len 1m", {}).out, mentions("would not start"));
}

TEST_CASE("a length that the engine picks is not taken for the context that several need") {
  // Four slots share the trained 131,072 tokens.
  const CliResult longest =
      fit_pasted("llama-server -m m.gguf", {"--conversations", "4", "--json"});
  CHECK(longest.number("capacity.max_context") == 32'768);

  const TempFolder folder;
  folder.write("kvplan.yaml", R"(
defaults: {model: llama-3.1-8b, gpu: h100}
checks:
  - {name: a, engine-args: llama-server -m m.gguf, require: {conversations: 4, context: 8k}}
  - {name: b, engine-args: --max-model-len auto, require: {conversations: 40, context: 8k}}
)");
  CHECK(run_cli({"check"}, "", folder.path()).status == 0);
  CHECK(run_shell("kvplan plan llama-3.1-70b --gpu l40s --conversations 2 --engine-args "
                  "'llama-server -m m.gguf'")
            .status == 0);
}

}  // namespace kvplan

#include <fmt/core.h>

#include "support/catch.h"
#include "support/run_cli.h"
#include "support/temp_folder.h"

namespace kvplan {
namespace {

std::string option_path(std::size_t index, const std::string& field) {
  return fmt::format("options.{}.{}", index, field);
}

}  // namespace

TEST_CASE("every option of a plan holds when its args are given back to fit") {
  const TempFolder folder;
  folder.write("my trace.txt", "500\n900\n2000\n7000\n");
  const std::string arguments = GENERATE(
      "llama-3-70b --conversations 200", "llama-3-8b --context 4k --conversations 900 --tpot 30",
      "deepseek-v3 --context 32k --conversations 100 --gpu h200,b200 --kv-dtype bf16,fp8",
      "deepseek-v3 --conversations 50 --gpu h200 --engine sglang",
      "deepseek-v3 --conversations 50 --gpu h200 --tp 8 --dcp 1,8",
      "llama-3-8b --conversations 500 --gpu l40s,h100 --lengths 'my trace.txt' --shared-prefix 256",
      "llama-3-8b --conversations 300 --gpu h100 --engine-args='-tp 2 --max-model-len 4096'",
      "llama-3-70b --conversations 30 --gpu h100 --engine trtllm",
      "llama-3-8b --conversations 8 --memory 24GB --engine llama.cpp --weight-dtype q8_0");
  CAPTURE(arguments);
  const CliResult plan = run_shell("kvplan plan --json --top 4 " + arguments, "", folder.path());
  CAPTURE(plan.err);
  REQUIRE(plan.status == 0);
  for (std::size_t i = 0; i < plan.size("options"); ++i) {
    std::vector<std::string> args = plan.texts(option_path(i, "args"));
    args.insert(args.begin(), {"fit", "--json"});
    CAPTURE(args);
    const CliResult fit = run_cli(args, "", folder.path());
    REQUIRE(fit.status == 0);
    for (const char* part : {"capacity", "cache", "memory", "engine"})
      CHECK(fit.text(part) == plan.text(option_path(i, part)));
    CHECK(fit.number("hardware.count") == plan.number(option_path(i, "gpus")));
    if (i > 0) CHECK(plan.number(option_path(i - 1, "gpus")) <= fit.number("hardware.count"));
  }
}

TEST_CASE("a plan finds the fewest GPUs, or with prices the least cost") {
  // 16 GiB of weights and 1 GiB a conversation: 216 GiB, so three cards of 79 or five of 44.5.
  const std::string plan =
      "kvplan plan llama-3-8b --engine ideal --weights 16GiB --conversations 200 --json ";
  const CliResult fewest = run_shell(plan + "--gpu l40s,h100");
  CHECK(fewest.text("options.0.gpu") == "h100");
  CHECK(fewest.number("options.0.gpus") == 3);

  const CliResult cheapest = run_shell(plan + "--price H100=3 --price l40s=1.25");
  REQUIRE(cheapest.size("options") == 2);
  CHECK(cheapest.text("options.0.gpu") == "l40s");
  CHECK(cheapest.number("options.1.cost_per_hour") == 9);
  CHECK(run_shell(plan + "--gpu b200,h100 --price h100=3").text("options.1.cost_per_hour") ==
        "null");

  // A replica holds 63.
  CHECK(run_shell(plan + "--gpu h100 --tp 1 --pp 1").number("options.0.engine.dp") == 4);
  const CliResult none = run_shell(plan + "--gpu h100 --max-gpus 2");
  CHECK(none.status == 1);
  CHECK(none.size("options") == 0);
  CHECK_THAT(none.text("notes"), mentions("alone need 3 GPUs"));
}

TEST_CASE("pruning loses nothing that trying every split with fit finds") {
  const TempFolder folder;
  const std::string trace = folder.write("trace.txt", "500\n900\n2000\n7000\n");
  const std::string model =
      GENERATE_COPY(as<std::string>(), "llama-3-70b --conversations 300 --lengths " + trace,
                    "llama-3-70b --context 8k --conversations 70 --tpot 40",
                    "deepseek-v2 --context 32k --conversations 100");
  const double gpus = run_shell("kvplan plan --json --gpu h200 " + model).number("options.0.gpus");
  for (const int tp : {1, 2, 4, 8})
    for (const int pp : {1, 2, 3, 4})
      for (const int dp : {1, 2, 3, 4})
        if (tp * pp * dp < gpus)
          CHECK(run_shell(fmt::format("kvplan fit --gpu h200 --tp {} --pp {} --dp {} {}", tp, pp,
                                      dp, model))
                    .status != 0);
}

TEST_CASE("a plan leaves out refused splits and marks those that cross nodes") {
  // Falcon's 71 heads divide by nothing.
  const CliResult falcon = run_shell("kvplan plan falcon-7b --gpu l4 --conversations 900 --json");
  REQUIRE(falcon.status == 0);
  for (std::size_t i = 0; i < falcon.size("options"); ++i)
    CHECK(falcon.number(option_path(i, "engine.tp")) == 1);

  const std::string plan = "kvplan plan llama-3-70b --gpu h100 --conversations 9 --tp 8 --json ";
  CHECK(run_shell(plan + "--pp 2").text("options.0.crosses_nodes") == "true");
  CHECK(run_shell(plan + "--pp 1 --dp 2").text("options.0.crosses_nodes") == "false");
}

TEST_CASE("a length that vLLM fits to its pool does not end the search") {
  // 131 GiB of weights and two caches of 31 GiB are over two 80 GB cards, and well within four.
  const CliResult plan = run_shell(
      "kvplan plan llama-3.1-70b --gpu h100 --context 100k --conversations 2 --tp 1,2,4,8 --pp 1 "
      "--engine-args='--max-model-len auto' --json");
  REQUIRE(plan.status == 0);
  CHECK(plan.number("options.0.gpus") == 4);
}

TEST_CASE("a card that cannot run the model is not advised to come in greater numbers") {
  const CliResult plan = run_shell("kvplan plan deepseek-v3.2 --gpu l40s --conversations 2");
  CHECK(plan.status == 1);
  CHECK(plan.out.find("Hopper") != std::string::npos);
  CHECK(plan.out.find("--max-gpus") == std::string::npos);
}

TEST_CASE("a plan's bad input is refused, not searched around") {
  const auto [arguments, cause] = GENERATE(table<std::string, std::string>({
      {"", "--conversations"},
      {"--conversations 5 --price h100=2,5", "decimal point"},
      {"--conversations 5 --price h100=0", "above 0"},
      {"--conversations 5 --price h100=2,H100=3", "twice"},
      {"--conversations 5 --price h10O=2", "h10O"},
      {"--conversations 5 --engine-args=--no-such-flag", "no-such-flag"},
      {"--conversations 5 --memory 80GB --tpot 50", "bandwidth"},
      {"--conversations 5 --kv-pool 10GiB", "kv-pool"},
      {"--conversations 5 --gpu h100 --tp 3", "cannot be split"},
      {"--conversations 5 --tp 4 --engine-args='-tp 2'", "contradicts"},
  }));
  CAPTURE(arguments);
  const CliResult result = run_shell("kvplan plan llama-3-8b " + arguments);
  CHECK(result.status == 2);
  CHECK_THAT(result.err, mentions(cause));
}

TEST_CASE("a pasted key is never printed") {
  const auto [arguments, status] = GENERATE(table<std::string, int>({
      {"plan --engine-args '--api-key SESAME SESAME -tp 2'", 0},
      {R"(plan --json --engine-args "sh -c 'vllm serve m --api-key SESAME'")", 0},
      {"plan --json --engine-args 'HF_TOKEN=SESAME vllm serve m --api-key=SESAME'", 0},
      {"fit --engine-args --api-key SESAME", 2},
      {"compare --engine-args --api-key SESAME", 2},
      {"fit --engine-args '--api-key SESAME' --engine-args '-tp 2'", 2},
  }));
  const CliResult result =
      run_shell("kvplan " + arguments + " --gpu h100 --conversations 3 llama-3-8b");
  CHECK(result.status == status);
  CHECK_THAT(result.out + result.err, !mentions("SESAME"));
}

TEST_CASE("a plan as CSV and Markdown") {
  const std::string plan = "kvplan plan llama-3-8b --gpu h100 --conversations 5 --top 1 --format ";
  CHECK_THAT(run_shell(plan + "csv").out,
             mentions("gpus,gpu,split,cache,holds,ms/token,cost/hour,nodes,command,fit arguments\n"
                      "1,h100,none,bf16,"));
  CHECK_THAT(run_shell(plan + "markdown").out,
             mentions("| 1 | h100 | none | bf16 |") && mentions("\n    vllm serve "));
}

}  // namespace kvplan

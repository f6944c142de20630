#include <algorithm>

#include "support/catch.h"
#include "support/run_cli.h"
#include "support/temp_folder.h"

namespace kvplan {
namespace {

// Llama 3 8B on an H100 of which another process holds 10 GiB: 0.8 x 68.5 - 15 GiB at 128 KiB.
std::string crowded_sglang_log(const std::string& model = "/models/Llama-3-8B",
                               const std::string& more_arguments = "") {
  return "[10:00] server_args=ServerArgs(model_path='" + model + "', mem_fraction_static=0.8, " +
         more_arguments +
         "moe_dp_size=1)\n"
         "[10:01] Load weight begin. avail mem=68.50 GB\n"
         "[10:02] Load weight end. type=LlamaForCausalLM, avail mem=53.50 GB, mem usage=15.00 GB.\n"
         "[10:03] KV Cache is allocated. #tokens: 326041, K size: 19.90 GB, V size: 19.90 GB\n"
         "[10:04] max_total_num_tokens=326041, max_running_requests=4096, context_len=8192\n";
}

bool explains(const std::string& text, const std::string& words) {
  std::string unfolded;
  for (const char c : text)
    if (const char plain = c == '\n' ? ' ' : c; plain != ' ' || !unfolded.ends_with(' '))
      unfolded += plain;
  UNSCOPED_INFO(text);
  return unfolded.find(words) != std::string::npos;
}

TEST_CASE("explain sets the log beside the plan and names the cause of the gap") {
  const CliResult json = run_cli({"explain", "-", "--gpu", "h100", "--json"}, crowded_sglang_log());
  REQUIRE(json.status == 0);
  CHECK(json.number("logged.tokens") == 326'041);
  CHECK(json.number("explanation.conversations_in_logged_pool") == 39);
  CHECK(json.text("engine.version") == "0.5.9");
  CHECK(json.number("engine.logged_tokens") > 380'000);
  REQUIRE(json.size("explanation.causes") == 1);
  CHECK(explains(json.text("explanation.causes.0"), "another process"));

  const CliResult text = run_cli({"explain", "-", "--gpu", "h100"}, crowded_sglang_log());
  CHECK(explains(text.out, "logged a cache of 326,041 tokens"));
  CHECK(explains(text.out, "outside its range"));
  CHECK(explains(text.out, "free before loading 68.50 GiB"));
}

TEST_CASE("explain still answers without the GPU, the model or a flag") {
  const CliResult no_gpu = run_cli({"explain", "-", "--json"}, crowded_sglang_log());
  CHECK(no_gpu.number("engine.logged_tokens") == 326'041);
  CHECK(no_gpu.number("capacity.conversations") == 39);

  const CliResult no_model = run_cli({"explain", "-"}, crowded_sglang_log("/opt/private\x07"));
  CHECK(no_model.status == 0);
  CHECK(explains(no_model.out, "KV pool 39.80 GiB"));
  CHECK(explains(no_model.out, "Give --model"));
  CHECK(no_model.out.find('\x07') == std::string::npos);

  const CliResult lora = run_cli({"explain", "-", "--gpu", "h100", "--model", "llama-3-8b"},
                                 crowded_sglang_log("x", "enable_lora=True, "));
  CHECK(explains(lora.out, "could not apply the log's '--enable-lora'"));
}

TEST_CASE("a calibration narrows the range only for flags like its own") {
  const TempFolder folder;
  const std::string log =
      "INFO Initializing a V1 LLM engine (v0.12.0) with config: model='llama-3-8b', "
      "max_seq_len=8192, a=1\nINFO Available KV cache memory: 5.00 GiB\n";
  REQUIRE(run_shell("kvplan explain - --gpu rtx-3090 --save c.yaml", log, folder.path()).status ==
          0);
  const auto range_gib = [&](const std::string& flags) {
    const CliResult fit = run_shell(
        "kvplan fit llama-3-8b --gpu rtx-3090 --engine vllm@0.12.0 --calibration c.yaml --json " +
            flags,
        "", folder.path());
    return (fit.number("memory.kv_pool_high_bytes") - fit.number("memory.kv_pool_low_bytes")) /
           0x1p30;
  };
  CHECK(range_gib("") < 0.4);
  CHECK(range_gib("--engine-args '--max-num-seqs 1024'") > 1);
}

TEST_CASE("explain --save makes fit give the logged tokens") {
  const TempFolder folder;
  const std::string saved = folder.path("calibration.yaml");
  REQUIRE(
      run_cli({"explain", "-", "--gpu", "h100", "--save", saved}, crowded_sglang_log()).status ==
      0);
  const CliResult fit = run_cli({"fit", "llama-3-8b", "--gpu", "h100", "--engine", "sglang@0.5.9",
                                 "--memory-fraction", "0.8", "--calibration", saved, "--json"});
  CHECK(fit.number("engine.logged_tokens") == 326'041);

  const auto fit_with = [&](const std::string& rest) {
    return run_shell(
        "kvplan fit --json --engine sglang@0.5.9 --calibration calibration.yaml " + rest, "",
        folder.path());
  };
  CHECK_THAT(fit_with("llama-2-7b --gpu h100").err, mentions("no other model"));
  CHECK_THAT(fit_with("llama-3-8b --gpu h100 --tp 2").err, mentions("no other split"));
  CHECK_THAT(fit_with("llama-3-8b --gpu h200").text("notes"), mentions("with and without it"));
}

TEST_CASE("explain saves no calibration that would mislead") {
  const TempFolder folder;
  const auto saving = [&](std::vector<std::string> args, const std::string& log) {
    args.insert(args.begin(), {"explain", "-", "--save", folder.path("c.yaml")});
    const CliResult result = run_cli(args, log);
    CHECK(result.status == 2);
    CHECK(folder.read("c.yaml").empty());
    return result.err;
  };
  CHECK(explains(saving({}, crowded_sglang_log()), "--gpu"));
  CHECK(explains(saving({"--gpu", "h100", "--kv-dtype", "fp8"}, crowded_sglang_log()), "mislead"));
  CHECK(explains(
      saving({"--gpu", "h100"}, crowded_sglang_log("llama-3-8b", "max_total_tokens=326041, ")),
      "a flag fixed the pool"));
  CHECK(explains(saving({"--gpu", "h100", "--weight-dtype", "int4"}, crowded_sglang_log()),
                 "weights"));
  CHECK(explains(saving({"--engine", "vllm"}, crowded_sglang_log()), "--engine"));
  CHECK(explains(saving({}, "Nothing that an engine would print.\n"), "no vLLM or SGLang"));
}

TEST_CASE("explain finds a vLLM log's card by its memory, and exits 1 where it did not start") {
  const CliResult result =
      run_cli({"explain", "-", "--json"},
              "INFO Initializing a V1 LLM engine (v0.19.0) with config: model='llama-3-8b', "
              "max_seq_len=8192, a=1\n"
              "INFO Model loading took 14.96 GiB memory and 2 seconds\n"
              "DEBUG Free memory on device (78.6/79.19 GiB) on startup. Desired GPU memory "
              "utilization is (0.21, 16.63 GiB).\n"
              "INFO Available KV cache memory: 0.40 GiB\n"
              "ValueError: To serve at least one request, 1.00 GiB KV cache is needed.\n");
  CHECK(result.status == 1);
  CHECK(explains(result.text("explanation.notes.0"), "taken to be H100 SXM"));
  CHECK(result.text("fits") == "false");
  CHECK(explains(result.text("logged.failure"), "1.00 GiB KV cache is needed"));
}

TEST_CASE(
    "explain knows a quantised checkpoint's preset, a restart and the figures after warm-up") {
  const std::string start =
      "INFO Initializing a V1 LLM engine (v0.34.0) with config: "
      "model='/m/Qwen3-8B-Instruct-AWQ-4bit', "
      "max_seq_len=8192, a=1\n"
      "INFO Directly load the compiled graph(s) from the cache\n"
      "INFO Available KV cache memory: 68.00 GiB\n";
  const CliResult restart = run_cli({"explain", "-", "--gpu", "h100", "--json"}, start);
  CHECK(restart.text("model.name") == "qwen3-8b");
  CHECK(explains(restart.out, "taken to be qwen3-8b"));
  CHECK(explains(restart.text("explanation.causes.0"), "warm compile cache"));

  const CliResult warmed =
      run_cli({"explain", "-", "--gpu", "h100"},
              start +
                  "INFO Graph capturing finished in 5 secs, took 0.46 GiB\n"
                  "INFO Memory after warmup: 61 GiB free, 1.54 GiB kept for transient activations; "
                  "6400 KV cache blocks (56.25 GiB) fit within the requested 79.19 GiB.\n");
  for (const char* row : {"activations 1.54 GiB", "graphs 0.46 GiB", "KV pool 56.25 GiB"})
    CHECK(explains(warmed.out, row));
}

TEST_CASE("explain takes an early release's sampler from its log") {
  const auto tokens = [](const std::string& sampler) {
    return run_cli({"explain", "-", "--gpu", "h100", "--json"},
                   "INFO Initializing a V1 LLM engine (v0.10.1) with config: model='llama-3-8b', "
                   "a=1\n" +
                       sampler + "\nINFO Available KV cache memory: 50.00 GiB\n")
        .number("engine.logged_tokens");
  };
  CHECK(tokens("WARNING FlashInfer is not available. Falling back") <
        tokens("INFO Using FlashInfer for top-p & top-k sampling.") - 20'000);
}

TEST_CASE("no key in a log or a pasted line reaches the output") {
  const std::string figures = "\nINFO Available KV cache memory: 50.00 GiB\n";
  std::vector<CliResult> results;
  for (const char* line :
       {"+ HF_TOKEN=SESAME vllm serve llama-3-8b --hf_token SESAME --api-key=SESAME --seed 1",
        "+ vllm serve llama-3-8b --api-key -SESAME-SESAME --otlp-traces-endpoint=http://a:SESAME@b",
        "INFO non-default args: {'model': 'llama-3-8b', 'api_key': ['SESAME'], "
        "'kv_transfer_config': KVTransferConfig(extra={'password': 'SESAME'}), 'seed': 1}",
        "INFO non-default args: {'model': 's3://a:SESAME@b/c', 'seed': 1}",
        "Value Error: max_model_len is too long [type=value_error, input_value={'hf_token': "
        "'SESAME'}"}) {
    results.push_back(run_cli({"explain", "-", "--gpu", "h100"}, line + figures));
    results.push_back(run_cli({"explain", "-", "--gpu", "h100", "--json"}, line + figures));
  }
  for (const char* engine : {"vllm", "sglang", "trtllm", "llama.cpp"})
    for (const char* args : {"HF_TOKEN=SESAME --api-key SESAME", "--api-key -SESAME-SESAME",
                             "\u2013api-key=SESAME", "--unknown=SESAME", "--enforce-eager SESAME"})
      results.push_back(run_cli({"fit", "llama-3-8b", "--gpu", "h100", "--engine", engine,
                                 "--engine-args", args, "--json"}));
  for (const CliResult& result : results) {
    CHECK_FALSE((result.out + result.err).empty());
    CHECK_THAT(result.out + result.err, !mentions("SESAME"));
  }
}

}  // namespace
}  // namespace kvplan

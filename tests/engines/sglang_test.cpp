// Token counts marked "logged" come from public start-up logs.

#include <cmath>

#include "serving.h"

namespace kvplan {
namespace {

TEST_CASE("SGLang's tokens are those of public logs, and the range holds them") {
  struct Logged {
    Query query;
    Tokens tokens;
    double tolerance;
  };
  const std::string eagle = "--speculative-algorithm EAGLE3 --speculative-draft-model-path a/b ";
  for (const auto& [query, tokens, tolerance] : std::vector<Logged>{
           {served_by("sglang@0.4.1", llama_shape(), "h100"), 444'500, 0.01},
           {served_by("sglang@0.4.4", llama_shape(), "h100"), 442'750, 0.01},
           {served_by("sglang@0.5.10", qwen3_8b_shape(), "b200"), 992'896, 0.01},
           {served_by("sglang@0.5.12", qwen3_8b_shape(), "gb300"), 1'707'904, 0.01},
           {served_by("sglang@0.4.3", qwen_shape(64, 5120, 40, 27'648, 131'072), "l4", "--tp 4"),
            46'611, 0.02},
           {served_by("sglang@0.5.22", qwen3_8b_shape(), "l4", "--mem-fraction-static 0.85"),
            22'939, 0.02},
           {served_by("sglang@0.5.22", qwen3_8b_shape(), "l4",
                      eagle + "--mem-fraction-static 0.85"),
            8827, 0.05}}) {
    CAPTURE(tokens);
    const Deployment d = deploy(query);
    CHECK(std::abs(ratio(*d.expected.logged_tokens, tokens) - 1) <= tolerance);
    CHECK(*d.low.logged_tokens <= tokens);
    CHECK(*d.high.logged_tokens >= tokens);
  }
}

TEST_CASE("SGLang's default fraction follows the release, the card and the flags") {
  const auto fraction = [](const std::string& version, const std::string& gpu,
                           const std::string& args = "") {
    return launch_value(served_by("sglang@" + version, llama_shape(), gpu, args),
                        "--mem-fraction-static");
  };
  CHECK(fraction("0.4.3", "l4", "--tp 4") == "0.85");  // logged
  CHECK(fraction("0.4.9", "h100") == "0.874");         // 1 - 10 GiB / 81,559 MiB
  CHECK(fraction("0.5.9", "h100") == "0.835");         // 512 + 12,288 + 128 + 512 MiB
  CHECK(fraction("0.5.15", "h100") == "0.83");         // and 58 prefill graphs of 8 MiB
  CHECK(fraction("1.0.1", "h100", "--chunked-prefill-size 2048") == "0.874");  // the 10 GiB floor
  CHECK(fraction("1.0.1", "h100", "--max-running-requests 2048") ==
        "0.786");  // 4,096 MiB of graphs
}

TEST_CASE("SGLang's aiter backend cuts even a given fraction, for long contexts") {
  const auto budget = [](const std::string& length) {
    const Ledger ledger =
        deploy(served_by("sglang", llama_shape(), "mi300x", "--mem-fraction-static 0.8 " + length))
            .ledger;
    return rounded(100 * ratio(ledger.budget_bytes(), *ledger.total_bytes));
  };
  CHECK(budget("--context-length 8192") == 80);
  CHECK(budget("") == 68);

  // --context does not shorten a whole line, which runs with the model's own length.
  Query whole =
      served_by("sglang", llama_shape(), "mi300x", "--model-path m --mem-fraction-static 0.8");
  whole.context = 4096;
  const Ledger ledger = deploy(whole).ledger;
  CHECK(rounded(100 * ratio(ledger.budget_bytes(), *ledger.total_bytes)) == 68);
}

TEST_CASE("SGLang set to 32 requests runs 9, as 47 state slots at 5 each bind") {
  const std::string args = "--max-running-requests 32 --max-mamba-cache-size 47 ";
  const Plan plan = evaluate(served_by("sglang", gated_delta_shape(), "h100", args));
  CHECK(plan.capacity.conversations == 9);
  CHECK(plan.capacity.limited_by == "47 state slots at 5 a request");
  Model ling = gated_delta_shape();
  ling.family = "bailing_hybrid";
  CHECK(evaluate(served_by("sglang", ling, "h100", args)).capacity.conversations == 9);

  const auto running = [&](const std::string& engine, const std::string& more) {
    return evaluate(served_by(engine, gated_delta_shape(), "h100", args + more))
        .capacity.conversations;
  };
  CHECK(running("sglang@0.5.12", "") == 15);
  CHECK(running("sglang", "--mamba-radix-cache-strategy extra_buffer_lazy") == 11);
  CHECK(running("sglang", "--disable-radix-cache") == 32);
  CHECK(refusal_names(served_by("sglang", gated_delta_shape(), "h100", "--max-mamba-cache-size 4"),
                      "4 state slots"));
}

TEST_CASE("SGLang divides a pool between state and tokens as logged") {
  // Logged, in pools of 0.10 + 4.38 + 2.50 + 2.50 GiB: 186 slots, 62 requests and 327,310 tokens.
  Query query = with_pool(served_by("sglang@0.5.10", gated_delta_shape(), "rtx-4090", "--tp 2"),
                          scaled(kGiB, 9.48));
  query.context = 1024;
  const Plan plan = evaluate(query);
  CHECK(plan.capacity.limited_by == "186 state slots at 3 a request");
  CHECK(plan.capacity.conversations == 62);
  CHECK(std::abs(served_tokens(query) - 327'310) < 700);  // 0.01 GiB
}

TEST_CASE("SGLang gives windows a fixed pool only in the families and releases that have one") {
  const auto tokens = [](const std::string& engine, const std::string& family,
                         const std::string& gpu, const std::string& args = "") {
    return served_tokens(
        with_pool(served_by(engine, half_windowed_shape(family), gpu, args), 18 * kGiB));
  };
  constexpr Tokens kInFull = 147'456;  // 18 GiB at 128 KiB
  constexpr Tokens kPooled = 163'840;  // at 64 + 0.8 x 64 KiB
  CHECK(tokens("sglang@0.5.6", "gpt_oss", "h100") == kInFull);
  CHECK(tokens("sglang@0.5.15", "gpt_oss", "h100") == kPooled);
  CHECK(tokens("sglang@0.5.15", "gemma3", "l4") == kInFull);
  CHECK(tokens("sglang@1.0.1", "gemma3", "l4") == kPooled);
  CHECK(tokens("sglang@1.0.1", "gemma3", "h100") == kInFull);
  CHECK(tokens("sglang", "gpt_oss", "h100", "--disable-hybrid-swa-memory") == kInFull);
  CHECK(tokens("sglang", "gpt_oss", "h100", "--swa-full-tokens-ratio 0.125") == 262'144);
  // 10 x (128 + 128 + 2) + 2 x 8,192 + 1 window tokens, of 294,912.
  CHECK(tokens("sglang", "gpt_oss", "h100", "--disable-radix-cache --max-running-requests 10") ==
        275'947);
}

TEST_CASE("SGLang's caps bind, and memory that a cap leaves unused is no pool") {
  const Plan capped =
      evaluate(served_by("sglang", llama_shape(), "h100", "--max-total-tokens 20480"));
  CHECK(capped.capacity.conversations == 2);
  CHECK(capped.capacity.limited_by == "--max-total-tokens 20480");
  CHECK(capped.deployment.ledger.pool_bytes / kMiB == 2560);
  const Plan few =
      evaluate(served_by("sglang", llama_shape(), "h100", "--dp 2 --max-running-requests 8"));
  CHECK(few.capacity.conversations == 16);
}

TEST_CASE("DP attention gives each rank its own latent cache and a share of the requests") {
  for (const auto& [engine, args] : {std::pair{"sglang", "--tp 8 --dp 8 --enable-dp-attention"},
                                     std::pair{"trtllm", "--tp_size 8 --enable_attention_dp"}}) {
    const Plan plan =
        evaluate(with_pool(served_by(engine, latent_experts_shape(), "h200", args), 9 * kGiB));
    CHECK(plan.deployment.parallel.gpus() == 8);
    CHECK(plan.capacity.conversations == 256);  // 8 ranks, at 8,192 x 32 x 1,152 B each
    CHECK(plan.deployment.ledger.weights_bytes < 12 * kGiB);  // the experts alone are 48 GiB
  }
  const Query query = served_by("sglang", latent_experts_shape(), "h200",
                                "--tp 8 --dp 8 --enable-dp-attention --max-running-requests 40");
  CHECK(evaluate(query).capacity.conversations == 40);
  CHECK(launch_value(query, "--attn-dp-size") == "8");
}

TEST_CASE("SGLang's fullest pipeline stage decides, and drafts take their share of a token") {
  // 32 layers of 4 KiB over 3 stages: 10, 11, 11, or 10, 10, 12 before 0.5.6.
  CHECK(served_tokens(with_pool(served_by("sglang", llama_shape(), "h100", "--pp 3"), 11 * kGiB)) ==
        262'144);
  CHECK(served_tokens(with_pool(served_by("sglang@0.5.5", llama_shape(), "h100", "--pp 3"),
                                12 * kGiB)) == 262'144);
  Model model = llama_shape();
  model.draft_layers = {model.layers[0]};
  Query query =
      with_pool(served_by("sglang", model, "h100", "--speculative-algorithm NEXTN"), 33 * kGiB);
  query.context = 1024;
  CHECK(served_tokens(query) == 262'144);
  CHECK(evaluate(query).capacity.conversations == 48);
}

TEST_CASE("SGLang names what it refuses") {
  const auto sglang = [](const std::string& args, const std::string& gpu = "h100") {
    return served_by("sglang", llama_shape(), gpu, args);
  };
  CHECK(why_refused(sglang("--port 1 --log-level info --tool-call-parser x --ep-size 1")) ==
        "starts");
  CHECK(refusal_names(sglang("--enable-lora"), "--enable-lora"));
  CHECK(refusal_names(sglang("--load-format bitsandbytes"), "quantises as it loads"));
  CHECK(refusal_names(sglang("--cpu-offload-gb 4"), "--cpu-offload-gb"));
  CHECK(refusal_names(sglang("--moe-a2a-backend deepep"), "deepep"));
  CHECK(refusal_names(sglang("--speculative-algorithm STANDALONE"), "STANDALONE"));
  CHECK(refusal_names(sglang("--kv-cache-dtype q8_0"), "q8_0"));
  CHECK(refusal_names(sglang(R"(--json-model-override-args '{"num_hidden_layers": 2}')"),
                      "num_hidden_layers"));
  CHECK(refusal_names(sglang("--mem-fraction-static 1"), "no room for activations"));
  CHECK(refusal_names(sglang("", "t4"), "leave no memory"));
  CHECK(refusal_names(sglang("--context-length 200000"), "past the model's limit"));
  CHECK(why_refused(sglang(R"(--context-length 200000 --json-model-override-args )"
                           R"('{"rope_scaling": {"rope_type": "yarn", "factor": 4}}')")) ==
        "starts");
}

TEST_CASE("SGLang's and TensorRT-LLM's launch commands give the same answer when pasted back") {
  std::mt19937 random(5);
  int answered = 0;
  for (int trial = 0; trial < 200; ++trial) {
    const auto one_of = [&](const std::vector<std::string>& names) {
      return names[random() % names.size()];
    };
    const std::string engine =
        one_of({"sglang", "sglang@0.4.8", "sglang@0.5.9", "sglang@0.5.15", "trtllm"});
    const std::string args =
        engine == "trtllm"
            ? one_of({"", "--max_batch_size 16", "--enable_attention_dp"})
            : one_of({"", "--page-size 16", "--disable-radix-cache --max-running-requests 20",
                      "--speculative-algorithm NGRAM",
                      "--max-total-tokens 99999 --quantization fp8"});
    Query query =
        served_by(engine, random_model(random), one_of({"h100", "l40s", "b200", "mi300x"}), args);
    const Query bare = query;
    query.context = pick(random, {1000, 8192, 40'000});
    query.tp = pick(random, {1, 2, 4});
    query.pp = pick(random, {1, 1, 2});
    if (random() % 2 == 0) query.kv_dtype = parse_cache_dtype("fp8");
    const auto plan = try_evaluate(query);
    if (!plan) continue;
    ++answered;
    Query pasted = bare;
    pasted.engine_args = plan->deployment.command;
    CAPTURE(engine, shell_line(pasted.engine_args));
    const Plan again = evaluate(pasted);
    CHECK(again.capacity.conversations == plan->capacity.conversations);
    CHECK(again.deployment.expected.logged_tokens == plan->deployment.expected.logged_tokens);
    CHECK(again.deployment.command == plan->deployment.command);
    CHECK(plan->capacity.low <= plan->capacity.conversations);

    Bytes handed_out = 0;
    for (const Pool& pool : plan->deployment.expected.pools) handed_out += pool.usable_bytes;
    if (plan->fits) CHECK(handed_out <= plan->deployment.ledger.pool_bytes + 1);
  }
  CHECK(answered > 100);
}

}  // namespace
}  // namespace kvplan

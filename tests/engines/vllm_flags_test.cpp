#include "core/text.h"
#include "support/catch.h"
#include "vllm_shapes.h"

namespace kvplan::vllm_test {
namespace {

Bytes added_weights(const std::string& args) {
  return llama("0.36.0", args).deployment.ledger.weights_bytes -
         llama("0.36.0", "").deployment.ledger.weights_bytes;
}

}  // namespace

TEST_CASE("a pasted vLLM command is read by vLLM's rules") {
  const Plan plan = llama(
      "0.36.0",
      "docker run --gpus all -p 8000:8000 vllm/vllm-openai:latest --model org/m --port 8000 "
      "--api-key secret --max_model_len=32k --tool-call-parser hermes --trust-remote-code -O3");
  CHECK(plan.deployment.context == 32'000);
  CHECK_THAT(command(plan), !mentions("secret"));
  CHECK(llama("0.36.0", "--max-model-len 32K").deployment.context == 32'768);
  CHECK(llama("0.36.0", "--kv-cache-memory-bytes 1.5g").deployment.ledger.pool_bytes ==
        1'500'000'000);
  CHECK(llama("0.36.0", "--dtype float32").bytes_per_token == 256 * kKiB);
}

TEST_CASE("a vLLM flag that is not modelled, or is malformed, is refused by name") {
  for (const char* args : {"--cpu-offload-gb -4",
                           R"(--hf-overrides '{"text_config": {"head_dim": 64}}')",
                           "--moe-backend deep_gemm_mega_moe",
                           "--all2all-backend deepep_low_latency",
                           "--load-format bitsandbytes",
                           "--max-model-len 8 192",
                           "--tensor-parallel-size 2 4",
                           "--rope-scaling {}",
                           "--kv-transfer-config {}",
                           "--config a.yaml",
                           "--kv-cache-dtype turboquant_k8v4",
                           "--max-model-length 5",
                           "--max-model-len 8x",
                           "--max-model-len 0",
                           "--gpu-memory-utilization 90",
                           "--block-size 7",
                           "--dtype int8",
                           "--runner pooling",
                           "--performance-mode fast",
                           "--compilation-config nonsense",
                           R"(--compilation-config '{"compile_sizes": [1]}')",
                           R"(--speculative-config '{"method": "dflash", "model": "org/draft"}')"})
    CHECK_THROWS_WITH(llama("0.36.0", args), mentions(split(args, ' ').front()));
  Query both = query(llama_shape(), "0.36.0", "-tp 2");
  both.tp = 4;
  CHECK_THROWS_WITH(evaluate(both), mentions("--tp contradicts --tensor-parallel-size"));
  Query what_if = query(llama_shape(), "0.36.0");
  what_if.kv_dtype = parse_cache_dtype("q8_0");
  CHECK_THROWS_WITH(evaluate(what_if), mentions("no q8_0 cache"));
}

TEST_CASE("vLLM's launch command, pasted back, gives the same plan") {
  const std::vector<std::string> extras{
      "",
      "--enforce-eager",
      "--cpu-offload-gb 1 --moe-backend triton -cc.pass_config.fuse_norm_quant=false",
      R"(--hf-overrides '{"max_position_embeddings": 999999}' --limit-mm-per-prompt.image 0)",
      "-q fp8 --max-num-seqs 64",
      "--block-size 32 --no-async-scheduling",
      R"(-cc '{"cudagraph_mode": "PIECEWISE"}' --no-enable-prefix-caching)",
      "--spec-method ngram --spec-tokens 2 --cudagraph-capture-sizes 1 2 4",
      "VLLM_MEMORY_PROFILER_ESTIMATE_CUDAGRAPHS=0 vllm serve m --kv-cache-memory 9G"};
  std::mt19937 random(5);
  for (int trial = 0; trial < 150; ++trial) {
    Query asked = query(random_model(random), trial % 2 == 0 ? "0.29.0" : "0.36.0",
                        extras[random() % extras.size()], trial % 3 == 0 ? "l40s" : "h100");
    asked.context = pick(random, {3, 2000, 30'000});
    asked.tp = pick(random, {1, 2});
    asked.pp = pick(random, {1, 3});
    asked.dp = pick(random, {1, 2});
    if (trial % 4 == 0) asked.kv_dtype = parse_cache_dtype(trial % 8 == 0 ? "fp8" : "int8");
    const Plan plan = evaluate(asked);
    Query pasted{asked.model, asked.gpu, asked.engine, split_shell_words(command(plan))};
    // The whole line keeps the model's own length, so its command cannot carry the context.
    if (std::ranges::count(asked.engine_args, "serve") > 0) pasted.context = asked.context;
    const Plan again = evaluate(pasted);
    INFO(command(plan));
    CHECK(command(again) == command(plan));
    CHECK(again.deployment.ledger.pool_bytes == plan.deployment.ledger.pool_bytes);
    CHECK(again.capacity.low == plan.capacity.low);
    CHECK(refusal(again) == refusal(plan));
    CHECK(plan.capacity.low <= plan.capacity.conversations);
    CHECK(plan.capacity.conversations <= plan.capacity.high);
  }
}

TEST_CASE("an override lengthens vLLM's limit as that release would") {
  const auto limit = [](const std::string& version, const std::string& args) {
    const std::string longest = " --max-model-len -1 --num-gpu-blocks-override 999999";
    return llama(version, args + longest).deployment.context;
  };
  const std::string yarn =
      R"({"rope_type": "yarn", "factor": 4, "original_max_position_embeddings": 65536})";
  const std::string stretch = R"(--hf-overrides '{"rope_parameters": )" + yarn + "}'";
  CHECK(limit("0.10.2", "--rope-scaling '" + yarn + "'") == 262'144);
  CHECK(limit("0.29.0", stretch) == 262'144);
  CHECK(limit("0.30.0", stretch) == 131'072);
  CHECK(
      limit("0.30.0", R"(--hf-overrides '{"text_config": {"max_position_embeddings": 200000}}')") ==
      200'000);
  CHECK(limit("0.30.0", R"(--hf-overrides '{"rope_scaling": {"type": "linear", "factor": 2}}')") ==
        262'144);
}

TEST_CASE("LoRA slots, an EAGLE head and offloading change vLLM's weights") {
  // PEFT counts 41,943,040 parameters in a rank-16 adapter on all of Llama 3 8B's projections.
  const Bytes tables = Bytes{2} * 16 * (128'256 + 4096);
  CHECK(added_weights("--enable-lora --max-loras 4") == (41'943'040 + tables) * 4 * 2);
  CHECK(added_weights("--max-loras 4") == 0);

  CHECK(added_weights("--cpu-offload-gb 4") == -4 * kGiB);
  CHECK(llama("0.36.0", "--cpu-offload-gb 4").deployment.uses_host_memory);
  // The embedding and the head stay.
  CHECK(llama("0.36.0", "--cpu-offload-gb 99").deployment.shard.weights_bytes / kMiB == 2004);

  const std::string eagle =
      R"(-sc '{"method": "eagle3", "model": "a/b", "num_speculative_tokens": 3}')";
  CHECK(ratio(added_weights(eagle), kGiB) == Approx(0.8).epsilon(0.05));
  CHECK(tokens(in_pool(query(llama_shape(), "0.36.0", eagle), 33)) == 262'144);  // 33 layers
}

TEST_CASE("a choice of kernels widens vLLM's range, and is named") {
  const Deployment usual = llama("0.36.0", "--moe-backend auto").deployment;
  const Deployment chosen = llama("0.36.0", "--moe-backend marlin").deployment;
  CHECK(chosen.ledger.pool_low_bytes < usual.ledger.pool_low_bytes - kGiB);
  CHECK_THAT(join(chosen.notes), mentions("--moe-backend"));
}

TEST_CASE("every way to switch off vLLM's compiler spares its peak") {
  const auto activations = [](const std::string& args) {
    return llama("0.29.0", args, "l40s").deployment.ledger.overhead.at(0).bytes;
  };
  CHECK(activations("--enforce-eager") < activations(""));
  for (const char* args : {"-O0", "-cc.mode=none", R"(--compilation_config '{"mode": 0}')"})
    CHECK(activations(args) == activations("--enforce-eager"));
}

}  // namespace kvplan::vllm_test

// vLLM's budget and refusals. Pools are those of public start-up logs; docs/accuracy.md
// names the sources.

#include "core/text.h"
#include "support/catch.h"
#include "vllm_shapes.h"

namespace kvplan::vllm_test {
namespace {

Model qwen_dense(Count layers, Count hidden, const Attention& attention, Count width,
                 Count vocabulary, Tokens limit) {
  return {.name = "qwen",
          .family = "qwen2",
          .hidden_size = hidden,
          .vocabulary = vocabulary,
          .max_context = limit,
          .layers = std::vector(layers, dense_layer(attention, hidden, width)),
          .outer = {.embedding = vocabulary * hidden, .head = vocabulary * hidden}};
}

}  // namespace

TEST_CASE("vLLM's pool is estimated within 3% of the log, and inside the range") {
  const Model qwen7 = qwen_dense(28, 3584, {28, 4, 128, 128}, 18'944, 152'064, 32'768);
  const Model qwen14 = qwen_dense(40, 5120, {40, 8, 128, 128}, 17'408, 151'936, 40'960);
  const std::string full = "--gpu-memory-utilization 0.95 ";
  struct Row {
    Query query;
    double pool_gib;
  };
  const std::vector<Row> rows{
      {query(llama_shape(), "0.19.0", full), 58.11},
      {query(llama_shape(), "0.19.0", full + "-tp 2"), 63.76},
      {query(llama_shape(), "0.19.0", full + "-q fp8"), 64.61},
      {query(llama_shape(), "0.12.0", full + "--max-num-seqs 64", "rtx-3090"), 6.95},
      {query(llama_shape(), "0.24.0", "--gpu-memory-utilization 0.85", "a100-40gb"), 17.44},
      {query(llama_shape(), "0.24.0",
             "--gpu-memory-utilization 0.85 --enforce-eager --max-num-batched-tokens 8192",
             "a100-40gb"),
       17.6},
      {query(llama_shape(), "0.31.0", "--max-model-len 131072", "a100-80gb-pcie"), 56.21},
      {query(qwen14, "0.16.0", full), 41.94},
      {query(qwen14, "0.17.0", full), 45.34},
      {query(qwen7, "0.19.0", full + "-tp 4"), 67.34},
      {query(qwen7, "0.34.0", "--gpu-memory-utilization 0.9 -q fp8", "l4"), 9.73},
      {query(qwen7, "0.34.0", "--gpu-memory-utilization 0.9 --kv-cache-dtype fp8", "l4"), 3.06},
      // 0.36 leaves compilation out of its peak, so it starts as 0.34 restarts.
      {query(qwen7, "0.36.0", "--gpu-memory-utilization 0.9", "l4"), 4.21},
  };
  for (const Row& row : rows) {
    INFO(row.query.engine->version + " " + join(row.query.engine_args, " "));
    const Ledger ledger = evaluate(row.query).deployment.ledger;
    CHECK(ratio(ledger.pool_bytes, kGiB) == Approx(row.pool_gib).epsilon(0.03));
    CHECK(ratio(ledger.pool_low_bytes, kGiB) <= row.pool_gib);
    CHECK(ratio(ledger.pool_high_bytes, kGiB) >= row.pool_gib);
  }
  // With no fraction, after a restart that found the compiled model cached.
  const Ledger restart = evaluate(query(qwen7, "0.34.0", "", "l4")).deployment.ledger;
  CHECK(ratio(restart.pool_bytes, kGiB) <= 5.14);
  CHECK(ratio(restart.pool_high_bytes, kGiB) >= 5.14);
}

TEST_CASE("vLLM's graphs on Hopper and collectives on a pair are as logged") {
  const auto pool_gib = [](const Query& asked) {
    return ratio(evaluate(asked).deployment.ledger.pool_bytes, kGiB);
  };
  CHECK(pool_gib(query(llama_shape(), "0.32.0", "")) == Approx(55.06).margin(0.2));
  Query pair =
      query(llama_shape(), "0.32.0",
            "-tp 2 --gpu-memory-utilization 0.9 --max-num-batched-tokens 8192", "rtx-a6000");
  pair.gpu.memory_bytes = scaled(kGiB, 47.4);
  CHECK(pool_gib(pair) == Approx(34.07).margin(0.3));
}

TEST_CASE("vLLM's range holds a first start that pays for compiling twice") {
  const Model qwen7 = qwen_dense(28, 3584, {28, 4, 128, 128}, 18'944, 152'064, 32'768);
  const auto ledger = [&](const char* version) {
    return evaluate(query(qwen7, version, "--gpu-memory-utilization 0.9", "rtx-5090"))
        .deployment.ledger;
  };
  CHECK(ratio(ledger("0.29.0").pool_low_bytes, kGiB) <= 11.17);
  CHECK(ratio(ledger("0.29.0").pool_high_bytes, kGiB) >= 12.91);  // the restart
  // From 0.31 the allocator may not split a large block while vLLM profiles.
  CHECK(ratio(ledger("0.31.0").pool_low_bytes, kGiB) > 11.17);
}

TEST_CASE("vLLM's range holds a start that overestimates its own graphs") {
  Model gemma = *Catalog().model("gemma-4-31b-nvfp4");
  gemma.exact_weights_bytes = scaled(kGiB, 30.63);
  gemma.weights_given = true;
  const Plan plan = evaluate(query(gemma, "0.33.0",
                                   "--max-model-len 32768 --gpu-memory-utilization 0.94 "
                                   "--kv-cache-dtype fp8 --language-model-only"));
  CHECK(ratio(plan.deployment.ledger.pool_low_bytes, kGiB) <= 35.0);  // as logged
}

TEST_CASE("vLLM's warm-up holds a state for every slot, unless the kernel works in place") {
  const auto peak = [](const char* version, const char* gpu) {
    const Query asked =
        query(*Catalog().model("qwen3.5-9b"), version,
              "--max-num-seqs 512 --max-num-batched-tokens 2048 -O0 --language-model-only", gpu);
    return evaluate(asked).deployment.ledger.overhead.at(0).bytes;
  };
  const Bytes states_bytes = Bytes{512} * 524'288 * (4 + 4 + 2);
  CHECK(peak("0.36.0", "a100-80gb") > states_bytes);
  CHECK(peak("0.36.0", "h100") < states_bytes / 2);
  CHECK(peak("0.33.0", "a100-80gb") < states_bytes / 2);
}

TEST_CASE("vLLM 0.10's sampler takes three times as much without FlashInfer") {
  const Model qwen32 = qwen_dense(64, 5120, {64, 8, 128, 128}, 25'600, 151'936, 40'960);
  const auto ledger = [&](const std::string& environment) {
    return evaluate(query(qwen32, "0.10.0", environment + " -tp 8")).deployment.ledger;
  };
  CHECK(ratio(ledger("").pool_bytes, kGiB) == Approx(55.62).epsilon(0.02));
  const Bytes light = ledger("VLLM_USE_FLASHINFER_SAMPLER=1").pool_bytes;
  CHECK(light - ledger("").pool_bytes == Bytes{38 - 12} * 1024 * 151'936);
  CHECK(light <= ledger("").pool_high_bytes);
}

TEST_CASE("vLLM's batch holds a whole video of Gemma 4") {
  const Model gemma = *Catalog().model("gemma-4-26b-a4b");
  const auto logged = query(gemma, "0.29.0", "--max-model-len 96000 --max-num-seqs 64", "l40s");
  CHECK(static_cast<double>(tokens(in_pool(logged, 22.01))) == Approx(708'768).epsilon(0.001));
  CHECK_THAT(command(evaluate(query(gemma, "0.19.0", "", "a100-80gb"))), mentions("tokens 2496"));
  const auto small_batch = [&](const std::string& more) {
    return refusal(evaluate(query(gemma, "0.36.0", "--max-num-batched-tokens 2048 " + more)));
  };
  CHECK_THAT(small_batch(""), mentions("--max-num-batched-tokens to 2496"));
  CHECK(small_batch("--language-model-only").empty());
  CHECK(small_batch("--limit-mm-per-prompt.video 0").empty());
  CHECK(small_batch(R"(--limit-mm-per-prompt '{"video": {"count": 1, "num_frames": 8}}')").empty());
}

TEST_CASE("the small Gemma 4 models, whose images are causal, keep vLLM's usual batch") {
  Model gemma = windowed(24, 6, {8, 2, 256, 256}, 512);  // E4B's layers with caches of their own
  for (Layer& layer : gemma.layers)
    if (!layer.attention->window) layer.attention->key_dim = layer.attention->value_dim = 512;
  gemma.family = "gemma4";
  gemma.outer.encoders = 1'000'000;
  const auto logged = query(gemma, "0.27.1", "--max-model-len 32768", "rtx-3090");
  CHECK(concurrency(in_pool(logged, 5.36)) == Approx(7.91).margin(0.02));
  const Model preset = *Catalog().model("gemma-4-e2b");
  CHECK(refusal(evaluate(query(preset, "0.36.0", "--max-num-batched-tokens 2048"))).empty());
}

TEST_CASE("four cards with only PCIe lose little to collectives") {
  const Model qwen32 = qwen_dense(64, 5120, {40, 8, 128, 128}, 27'648, 152'064, 32'768);
  const std::string flags = "-tp 4 --enforce-eager --gpu-memory-utilization 0.88 --max-num-seqs 1";
  const Ledger ledger = evaluate(query(qwen32, "0.18.1", flags, "rtx-3090")).deployment.ledger;
  CHECK(ratio(ledger.pool_bytes, kGiB) == Approx(5.24).margin(0.5));
}

TEST_CASE("a whole vllm line without a length takes the model's, as vLLM does") {
  const Model qwen7 = qwen_dense(28, 3584, {28, 4, 128, 128}, 18'944, 152'064, 32'768);
  const Plan logged = in_pool(query(qwen7, "0.23.0", "vllm serve Qwen/Qwen2.5-7B-Instruct"), 55.63);
  CHECK(concurrency(logged) == Approx(31.79).margin(0.01));
  CHECK(logged.deployment.context == 8192);

  // One request of Llama's 131,072 tokens takes 16 GiB, which a 24 GB card does not have left.
  for (const char* line : {"vllm serve m", "--model m --seed 1", "docker run vllm/vllm-openai m"})
    CHECK_THAT(refusal(llama("0.36.0", line, "rtx-4090")),
               mentions("131,072 tokens needs 16.0 GiB"));
  const Plan loose = llama("0.36.0", "--seed 1", "rtx-4090");
  CHECK(loose.fits);
  CHECK_THAT(join(loose.deployment.notes), mentions("Add --max-model-len 8192"));
}

TEST_CASE("without its encoders a multimodal model pays for compiling, whoever gave its weights") {
  Model gemma = *Catalog().model("gemma-4-26b-a4b");
  gemma.exact_weights_bytes = 25 * kGiB;
  gemma.weights_given = GENERATE(false, true);
  const Plan plan = evaluate(query(gemma, "0.29.0", "--language-model-only", "l40s"));
  const Bytes table_bytes = Bytes{262'144} * 2816 * 2;
  CHECK(plan.deployment.ledger.overhead.at(0).bytes >= table_bytes);
}

TEST_CASE("with its batch fixed, no engine fits fewer on a larger card") {
  const auto [engine, args] =
      GENERATE(std::pair{"vllm", "--max-num-seqs 256 --max-num-batched-tokens 2048"},
               std::pair{"vllm@0.19.0", "--max-num-seqs 256 --max-num-batched-tokens 2048"},
               std::pair{"sglang", "--mem-fraction-static 0.85"}, std::pair{"trtllm", ""});
  Query asked = query(llama_shape(), "0.36.0", args);
  asked.engine = Catalog().engine(engine);
  Count before = 0;
  for (Bytes memory = 16 * kGiB; memory < 200 * kGiB; memory += kGiB) {
    asked.gpu.memory_bytes = memory;
    const Count count = evaluate(asked).capacity.conversations;
    CHECK(count >= before);
    before = count;
  }
}

TEST_CASE("vLLM's defaults follow the release and the card") {
  CHECK_THAT(command(llama("0.19.0", "")),
             mentions("0.9 --max-num-seqs 1024 --max-num-batched-tokens 8192"));
  CHECK_THAT(command(llama("0.20.0", "", "a100-80gb")),
             mentions("0.92 --max-num-seqs 256 --max-num-batched-tokens 2048"));
  CHECK_THAT(command(llama("0.28.0", "", "b200")), mentions("--max-num-batched-tokens 16384"));
  CHECK_THAT(command(llama("0.34.0", "")),
             mentions("--max-model-len 8192 --gpu-memory-utilization 1 "));
  CHECK_THAT(command(llama("0.34.0", "--no-enable-extensible-kv-cache")), mentions("0.92"));
  CHECK_THAT(command(llama("0.20.0", "--performance-mode throughput")),
             mentions("2048 --max-num-batched-tokens 16384"));
  CHECK(llama("0.36.0", "--max-model-len 256").capacity.limited_by == "--max-num-seqs 1024");
}

TEST_CASE("vLLM's pipeline stages all take the tightest one's blocks") {
  const Plan plan = llama("0.19.0", "--gpu-memory-utilization 0.95 -pp 4");
  CHECK(plan.deployment.shard.last_stage);
  CHECK(concurrency(plan) == Approx(275.54).epsilon(0.01));
}

TEST_CASE("vLLM's replicas share one copy of the experts") {
  Model model = llama_shape();
  for (Layer& layer : model.layers) {
    layer.mlp = {0, 8, 2, 4096};
    layer.parameters.mlp = 0;
    layer.parameters.experts = Count{8} * 3 * 4096 * 4096;
  }
  const auto weights = [&](const char* args) {
    return evaluate(query(model, "0.36.0", args)).deployment.shard.weights_bytes;
  };
  CHECK(weights("") - weights("-dp 4 -ep") == 18 * kGiB);
  // Over three ranks, the fullest holds three of the eight.
  CHECK(ratio(weights("") - weights("-dp 3 -ep"), kGiB) == Approx(15));
  CHECK_THAT(refusal(evaluate(query(model, "0.36.0", "-dp 3"))),
             mentions("add --enable-expert-parallel"));
  Query chosen = query(model, "0.36.0");
  chosen.dp = 3;
  CHECK(evaluate(chosen).fits);
  CHECK_THAT(command(evaluate(chosen)), mentions("--enable-expert-parallel"));
  CHECK_THAT(join(evaluate(query(model, "0.36.0", "-dp 4")).deployment.notes),
             mentions("range is wide"));
}

TEST_CASE("vLLM refuses to start, naming what to change") {
  struct Row {
    const char* version;
    const char* args;
    const char* gpu;
    const char* reason;
  };
  const std::vector<Row> rows{
      {"0.19.0", "--max-model-len 131072", "rtx-4090", "needs 16.0 GiB"},
      {"0.19.0", "--max-model-len 200k", "h100", "model's limit of 131,072"},
      {"0.19.0", "", "t4", "over the budget"},
      {"0.19.0", "--dtype bfloat16 -tp 2", "t4", "--dtype float16"},
      {"0.24.0", "--kv-cache-dtype fp8 -tp 2", "t4", "compute capability 8.0"},
      {"0.24.0", "--kv-cache-dtype nvfp4", "h100", "compute capability 10.0"},
      {"0.20.0", "", "v100-32gb", "compute capability 7.5"},
      {"0.33.0", "--gpu-memory-utilization 1", "h100", "CUDA context"},
      {"0.36.0", "--kv-cache-memory-bytes 70G", "h100", "lower --kv-cache-memory-bytes"},
      {"0.36.0", "--max-num-seqs 512 --max-num-batched-tokens 256", "h100",
       "at least --max-num-seqs"},
      {"0.36.0", "--no-enable-chunked-prefill --max-num-batched-tokens 4096", "h100",
       "at least --max-model-len"},
      {"0.36.0", "--enable-expert-parallel", "h100", "no experts"},
  };
  for (const Row& row : rows) {
    const Plan plan = llama(row.version, row.args, row.gpu);
    CHECK_THAT(refusal(plan), mentions(row.reason));
    CHECK_FALSE(plan.fits);
  }
  CHECK(llama("0.19.0", "VLLM_ALLOW_LONG_MAX_MODEL_LEN=1 vllm serve m --max-model-len 200k").fits);
}

TEST_CASE("the length that a vLLM refusal advises is one that fits") {
  const std::string reason = refusal(llama("0.36.0", "--max-model-len 131072", "rtx-4090"));
  CHECK(llama("0.36.0", "--max-model-len " + split(reason, ' ').back(), "rtx-4090").fits);
}

TEST_CASE("from 0.30 vLLM stops at the limit before YaRN, and leaves n-gram tables on the host") {
  Model yarn = llama_shape();
  yarn.stated_context = 32'768;
  CHECK(evaluate(query(yarn, "0.29.0", "--max-model-len 64K")).fits);
  CHECK_THAT(refusal(evaluate(query(yarn, "0.30.0", "--max-model-len 64K"))),
             mentions("max_position_embeddings"));

  Model tables = llama_shape();
  tables.family = "qwen4_exp";
  tables.outer.embedding += 10 * kGiB;
  const auto weights = [&](const char* version) {
    return evaluate(query(tables, version)).deployment.ledger.weights_bytes;
  };
  CHECK(weights("0.29.0") - weights("0.30.0") == 20 * kGiB);
}

TEST_CASE("from 0.29 vLLM leaves the null block out of its one-request check") {
  const char* args = "--num-gpu-blocks-override 512";
  CHECK(refusal(llama("0.28.0", args)).empty());
  CHECK_THAT(refusal(llama("0.29.0", args)), mentions("lower --max-model-len to 8176"));
  CHECK(llama("0.29.0", "--num-gpu-blocks-override 512 --max-model-len -1").deployment.context ==
        8176);
}

TEST_CASE("a hybrid needs a state block for every sequence, unless kvplan picks the flags") {
  const Model model = delta_hybrid(32, 4, 4);
  // 10 GiB holds 568 blocks of 8 pages of 576 tokens.
  CHECK_THAT(refusal(in_pool(query(model, "0.36.0", "--max-model-len 8192"), 10)),
             mentions("--max-num-seqs 1024 is over the 568 state blocks"));
  CHECK(in_pool(query(model, "0.36.0", "--enforce-eager"), 10).fits);
  CHECK(in_pool(query(model, "0.19.0", "--max-model-len 8192"), 10).fits);
  const Plan chosen = in_pool(query(model, "0.36.0"), 10);
  CHECK(chosen.fits);
  CHECK_THAT(command(chosen), mentions("--max-num-seqs 568"));
}

TEST_CASE("vLLM starts every preset with the flags that kvplan picks") {
  Catalog catalog;
  for (const std::string& name : catalog.model_names()) {
    INFO(name);
    Query asked = query(*catalog.model(name), "0.36.0");
    asked.gpu.memory_bytes = plus(scaled(weights_bytes(*asked.model), 1.1), 30 * kGiB);
    const Plan plan = evaluate(asked);
    CHECK(refusal(plan).empty());
    CHECK(plan.fits);
  }
}

}  // namespace kvplan::vllm_test

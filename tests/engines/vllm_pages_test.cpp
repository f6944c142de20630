// vLLM's allocator, given the pool. "Logged" figures are from public start-up logs, which round the
// pool to 0.01 GiB; the rest are worked by hand from v1/core/kv_cache_utils.py.

#include "core/cache.h"
#include "core/text.h"
#include "support/catch.h"
#include "vllm_shapes.h"

namespace kvplan::vllm_test {
namespace {

Approx logged(double value) { return Approx(value).epsilon(0.002); }

Model deepseek_v4_flash() {
  Layer window = dense_layer({64, 1, 448, 512, Latent{448, 64}, 128}, 4096, 2048);
  Layer light = window;
  light.side_caches = {{SideCache::Kind::compressed, 512, 4},
                       {SideCache::Kind::indexer, 128, 4, 132}};
  light.states = {{State::Kind::compressor, Count{32} * 640, 4}};
  Layer heavy = window;
  heavy.side_caches = {{SideCache::Kind::compressed, 512, 128}};
  heavy.states = {{State::Kind::compressor, Count{256} * 512, 4}};
  Model model = interleaved(43, 2, heavy, light);
  model.layers[0] = model.layers[1] = window;
  return model;
}

}  // namespace

TEST_CASE("vLLM's logged figures follow from the logged pool") {
  struct Row {
    const char* what;
    Model model;
    const char* version;
    const char* args;
    double pool_gib, tokens, concurrency;
  };
  const std::vector<Row> rows{
      {"Llama 3.1 8B", llama_shape(), "0.19.0", "--max-model-len 32768", 58.11, 476'016, 14.53},
      {"fp8", llama_shape(), "0.19.0", "--kv-cache-dtype fp8", 58.11, 952'032, 116.21},
      {"tp 2", llama_shape(), "0.19.0", "-tp 2", 63.76, 1'044'688, 127.53},
      {"Gemma 3 27B", gemma3_27b(), "0.19.0", "", 19.53, 36'560, 4.46},
      {"gpt-oss-20b", windowed(24, 2, {64, 8, 64, 64}, 128), "0.12.0",
       "--max-model-len 16384 --max-num-batched-tokens 2048", 7.12, 155'584, 16.75},
      {"Llama 4 Scout", windowed(48, 4, {40, 8, 128, 128}, 8192, true), "0.19.0", "-tp 4", 16.75,
       365'968, 44.68},
      {"Qwen3-Next", delta_hybrid(48, 2, 2), "0.10.2", "--max-model-len 262144 -tp 2", 44.59,
       973'760, 14.77},
      {"DeepSeek V2 Lite", latent_stack(27), "0.19.0", "", 43.61, 1'505'552, 183.78},
  };
  for (const Row& row : rows) {
    INFO(row.what);
    const Plan plan = in_pool(query(row.model, row.version, row.args), row.pool_gib);
    CHECK(static_cast<double>(tokens(plan)) == logged(row.tokens));
    CHECK(concurrency(plan) == logged(row.concurrency));
    CHECK(plan.fits);
  }
}

TEST_CASE("vLLM logs a hybrid's tokens from its concurrency, and multiplies them by --dcp") {
  const char* args = "--max-model-len 65536 -tp 4 --max-num-seqs 2 --kv-cache-dtype fp8";
  const Plan qwen = in_pool(query(delta_hybrid(40, 2, 4), "0.27.0", args), 15.08);
  CHECK(static_cast<double>(tokens(qwen)) == logged(2'973'944));
  for (const char* version : {"0.11.1", "0.36.0"}) {
    const Plan kimi = in_pool(query(latent_stack(61), version, "-tp 8 -dcp 8"), 46.8);
    CHECK(static_cast<double>(tokens(kimi)) == logged(5'721'088));
  }
}

TEST_CASE("a window model holds several times vLLM's logged concurrency, and the plan says why") {
  const auto at = [](const char* version, const std::string& more = "") {
    return in_pool(query(gemma3_27b(), version, "--max-model-len 32K " + more), 20);
  };
  // 10 full and 52 window layers: 7 groups of 10, and 16,384 blocks of 16 tokens.
  const Plan plan = at("0.26.0");
  CHECK(groups(plan).size() == 7);
  CHECK(concurrency(plan) == Approx(16384.0 / (2048 + 6 * 1089)));
  CHECK(tokens(plan) == 62'557);
  CHECK(plan.capacity.conversations == 16383 / (2048 + 6 * 65));
  CHECK_THAT(join(plan.notes) + join(plan.deployment.notes), mentions("16,384 tokens in flight"));

  CHECK(concurrency(at("0.25.1")) == Approx(16384.0 / (2048 + 6 * 577)));
  CHECK(concurrency(at("0.26.0", "--no-async-scheduling")) == concurrency(at("0.25.1")));
  CHECK(tokens(at("0.20.0")) == 37'440);
  CHECK(at("0.26.0", "--disable-hybrid-kv-cache-manager").capacity.conversations == 1);
}

TEST_CASE("vLLM pads nearly equal layer counts to one group each, by release") {
  const auto group_count = [](Count full_layers, const char* version) {
    Model model = windowed(10 + full_layers, 1000, {32, 8, 128, 128}, 128);
    for (Count i = 0; i < full_layers; ++i) model.layers[i].attention->window.reset();
    return groups(in_pool(query(model, version), 20)).size();
  };
  CHECK(group_count(12, "0.11.0") == 3);
  CHECK(group_count(12, "0.12.0") == 2);
  CHECK(group_count(14, "0.17.0") == 3);
  CHECK(group_count(14, "0.18.0") == 2);
  CHECK(group_count(15, "0.36.0") == 3);
}

TEST_CASE("vLLM gives a layer with smaller pages more tokens in each") {
  Model model = windowed(30, 6, {16, 8, 256, 256}, 1024);
  for (Layer& layer : model.layers)
    if (!layer.attention->window) layer.attention = Attention{16, 2, 512, 512};
  const Plan plan = in_pool(query(model, "0.29.0"), 20);
  CHECK(groups(plan).front().page_tokens == 16);
  CHECK(groups(plan).back().page_tokens == 32);
  CHECK(groups(plan).back().page_bytes == Bytes{5} * 16 * 8192);
}

TEST_CASE("vLLM grows a hybrid's block until it holds a state") {
  const auto at = [](const char* version, const char* args) {
    return in_pool(query(delta_hybrid(32, 4, 4), version, args), 40);
  };
  // A state is 2,146,304 bytes and a token 4,096. Qwen3.5-4B logs the first of these.
  CHECK(groups(at("0.19.0", "")).back().page_tokens == 528);
  CHECK(groups(at("0.34.0", "")).back().page_tokens == 576);
  CHECK(groups(at("0.19.0", "--kv-cache-dtype fp8")).back().page_tokens == 1056);
  CHECK(groups(at("0.19.0", "--mamba-ssm-cache-dtype float16")).back().page_tokens == 272);

  CHECK(groups(at("0.27.0", "")).front().state_pages == 1);
  CHECK(groups(at("0.28.0", "")).front().state_pages == 2);
  const char* ngram = R"(-sc '{"method": "ngram", "num_speculative_tokens": 3}')";
  CHECK(groups(at("0.28.0", ngram)).front().state_pages == 5);
  // 2,275 blocks; a request is charged 15 for attention, and 2 and a checkpoint in 3 state groups.
  CHECK(concurrency(at("0.36.0", "")) == Approx(2275.0 / (15 + 3 * 3)));
}

TEST_CASE("vLLM pages an indexer beside its latent, and packs FP8 with scales") {
  Model model = latent_stack(61);
  for (Layer& layer : model.layers) layer.side_caches = {{SideCache::Kind::indexer, 128, 1, 132}};
  const auto block = [&](const char* args) {
    return groups(in_pool(query(model, "0.19.0", args), 20)).at(0).page_bytes;
  };
  CHECK(block("") == Bytes{61} * 64 * (1152 + 132));
  CHECK(block("--kv-cache-dtype fp8") == Bytes{61} * 64 * (656 + 132));
  CHECK_THAT(refusal(in_pool(query(model, "0.19.0", "", "a100-80gb"), 20)), mentions("Hopper"));
}

TEST_CASE("vLLM packs DeepSeek V4's caches into five groups") {
  const char* args = "--max-model-len 30000 --max-num-batched-tokens 16384 --no-async-scheduling";
  const Plan plan = in_pool(query(deepseek_v4_flash(), "0.36.0", args), 20);
  REQUIRE(groups(plan).size() == 5);
  const Bytes block = Bytes{21} * (37'440 + 8640) + Bytes{20} * 1728;
  CHECK(groups(plan).front().page_bytes == block);
  // vLLM issue 44376 logs 6.66 GiB for this request under 0.22, which padded a block to 22 of each.
  const Count blocks = 20 * kGiB / block;
  const double blocks_per_request = static_cast<double>(blocks) / concurrency(plan);
  CHECK(blocks_per_request * 22 * (37'440 + 8640 + 1728) / kGiB == logged(6.66));
  CHECK_THROWS_WITH(evaluate(query(deepseek_v4_flash(), "0.22.0")), mentions("side caches"));
}

TEST_CASE("vLLM's draft layers take pages only with speculation") {
  Model model = latent_stack(61);
  model.draft_layers = {model.layers[0]};
  const auto block = [&](const char* args) {
    return groups(in_pool(query(model, "0.29.0", args), 20)).at(0).page_bytes;
  };
  CHECK(block("") == Bytes{61} * 16 * 1152);
  CHECK(block("--speculative-config.method mtp") == Bytes{62} * 16 * 1152);
  // 15, 15, 16 and 15 layers, and the draft on the last.
  CHECK(block("-pp 4 --spec-method mtp") == Bytes{16} * 16 * 1152);
  CHECK(block("VLLM_PP_LAYER_PARTITION=21,40 vllm serve m -pp 2 --spec-method mtp") ==
        Bytes{41} * 16 * 1152);
}

TEST_CASE("vLLM expands MiniCPM3's latent, and unknown layouts are refused") {
  const Layer layer = dense_layer({40, 1, 64, 64, Latent{256, 32}}, 2560, 6400);
  Model model = interleaved(62, 1, layer, layer);
  model.family = "minicpm3";
  CHECK(in_pool(query(model, "0.36.0"), 20).bytes_per_token == Bytes{62} * 7680 * 2);
  model.family = "deepseek_v41";
  CHECK_THROWS_WITH(evaluate(query(model, "0.36.0")), mentions("--engine ideal"));
  CHECK_THROWS_WITH(
      evaluate(query(windowed(8, 2, {32, 2, 128, 128}, 128), "0.36.0", "-tp 8 -dcp 2")),
      mentions("drop --dcp"));
}

TEST_CASE("vLLM's pages never hold less than the cache itself") {
  std::mt19937 random(11);
  for (int trial = 0; trial < 200; ++trial) {
    Query asked = query(random_model(random), trial % 2 == 0 ? "0.29.0" : "0.36.0");
    asked.context = pick(random, {1, 100, 4097, 50'000});
    const Plan plan = in_pool(asked, 30);
    const Pool& pool = plan.deployment.expected.pools.at(0);
    CHECK(pool.conversation_bytes(*asked.context) >= plan.cache.bytes());
    CHECK(pool.usable_bytes < 30 * kGiB);
    // The log's figure counts the null block, and otherwise charges at least as much.
    if (plan.fits) CHECK(plan.capacity.by_memory >= static_cast<Count>(concurrency(plan)) - 1);
  }
}

}  // namespace kvplan::vllm_test

#include "core/shell.h"
#include "core/weights.h"
#include "engines/engine.h"
#include "planning/fit.h"
#include "sources/catalog.h"
#include "sources/engine_preset.h"
#include "support/catch.h"
#include "support/models.h"

namespace kvplan {
namespace {

Query llama_cpp_query(const Model& model, const std::string& args,
                      const std::string& version = "b9222") {
  static std::map<std::string, std::shared_ptr<const EngineRules>> releases;
  auto& rules = releases[version];
  if (!rules) rules = std::make_shared<EngineRules>(read_engine_rules("llama.cpp@" + version));
  Query query = ideal_query(model, 80 * kGiB);
  query.engine = rules;
  query.engine_args = split_shell_words(args);
  return query;
}

Model small_model(Count layers, const Attention& attention = {4, 2, 64, 64}) {
  return {.name = "small",
          .hidden_size = 32,
          .vocabulary = 260,
          .max_context = 32'768,
          .layers = std::vector(layers, dense_layer(attention, 32, 32))};
}

// What llama-server b9222 logged for a model of the same shape: its buffers, and a slot's length.
void check_server_log(const Model& model, const std::string& args, double mib, Tokens slot) {
  INFO(args);
  const Plan plan = evaluate(llama_cpp_query(model, args));
  CHECK(std::abs(ratio(plan.deployment.ledger.pool_bytes, kMiB) - mib) < 0.011);
  CHECK(plan.deployment.context == slot);
  CHECK(plan.fits);
}

std::string server_refusal(const Query& query) {
  return deploy(query).expected.refusal.value_or("starts");
}

TEST_CASE("llama-server -c 327680 -np 6 gives each slot a sixth") {
  Query query = llama_cpp_query(llama_shape(), "llama-server -m m.gguf -c 327680 -np 6");
  const Plan plan = evaluate(query);
  CHECK(plan.deployment.context == 54'784);  // 54,613, padded to 256
  CHECK(plan.capacity.conversations == 6);
  CHECK(plan.capacity.limited_by == "-np 6");
  query.context = 1000;
  CHECK(evaluate(query).capacity.by_memory == 6);
  query.context = 65'536;
  CHECK(server_refusal(query) ==
        "with these flags a slot holds only 54,784 tokens, not 65,536; raise -c or lower -np");
}

TEST_CASE("a whole llama-server line without -c has 4 slots that share the trained length") {
  Query query = llama_cpp_query(llama_shape(), "llama-server -m m.gguf");
  query.context = 8192;
  CHECK(evaluate(query).capacity.conversations == 4);
  CHECK(deploy(query).ledger.pool_bytes == 16 * kGiB);  // 131,072 tokens of 128 KiB

  query.gpu.memory_bytes = 24 * kGiB;  // --fit shrinks the cache to leave 1 GiB
  const Ledger ledger = deploy(query).ledger;
  CHECK(24 * kGiB - ledger.budget_bytes() >= kGiB);
  CHECK(24 * kGiB - ledger.budget_bytes() < 2 * kGiB);

  query.engine_args.insert(query.engine_args.end(), {"--fit", "off"});
  CHECK_THROWS_WITH(deploy(query), mentions("give -c"));
}

TEST_CASE("GGUF weight types have the sizes that llama-quantize lists for Llama 3 8B") {
  const auto [type, gib] = GENERATE(table<std::string, double>({{"Q8_0", 7.96},
                                                                {"Q6_K", 6.14},
                                                                {"Q5_K_M", 5.33},
                                                                {"Q5_K_S", 5.21},
                                                                {"Q4_K_M", 4.58},
                                                                {"Q4_K", 4.58},
                                                                {"Q4_K_S", 4.37},
                                                                {"Q4_0", 4.34}}));
  const Model model = with_weight_format(llama_shape(), parse_weight_format(type));
  CHECK(ratio(weights_bytes(model), kGiB) == Approx(gib).epsilon(0.01));
}

TEST_CASE("rows that are no multiple of 256 get wider GGUF types, as in published files") {
  const auto file_gb = [](const char* preset) {
    const Model model = with_weight_format(*Catalog().model(preset), parse_weight_format("q4_k_m"));
    return static_cast<double>(weights_bytes(model)) / 1e9;
  };
  CHECK(file_gb("qwen2.5-72b-base") == Approx(47.4).epsilon(0.02));
  CHECK(file_gb("nemotron-3-nano-30b-a3b") == Approx(24.65).epsilon(0.02));
}

TEST_CASE("llama.cpp's cells and types match its log") {
  const Model model = small_model(4);
  check_server_log(model, "-c 10000 -np 3", 21, 3584);
  check_server_log(model, "-c 10000 -np 3 -kvu", 20, 10'240);
  check_server_log(model, "-c 4096 -no-kvu", 8, 4096);
  check_server_log(model, "-c 100 -np 256", 128, 256);
  check_server_log(model, "-c 0 -np 2", 64, 16'384);
  check_server_log(model, "-c 65536 -np 1", 128, 32'768);
  check_server_log(model, "-c 65536 -np 1 --override-kv llama.context_length=int:65536", 128,
                   65'536);
  check_server_log(model, "-c 32768 -np 1 -ctk q8_0 -ctv q4_0", 26, 32'768);
  check_server_log(small_model(4, {2, 2, 16, 16}), "-c 4096 -np 1 -ctk q8_0 -fa off", 1.53, 4096);
}

TEST_CASE("llama.cpp's window, latent, recurrent and uneven layers match its log") {
  Model windows = small_model(13);
  for (int i = 0; i < 13; ++i)
    if (i % 6 != 5) windows.layers[i].attention->window = 1024;
  check_server_log(windows, "-c 32768 -np 1", 40.25, 32'768);
  check_server_log(windows, "-c 32768", 56.75, 32'768);
  check_server_log(windows, "-c 10000 -np 3", 35.25, 3584);
  check_server_log(windows, "-c 32768 -np 1 -ub 4096", 48.5, 32'768);
  check_server_log(windows, "-c 32768 -np 4 --swa-full", 208, 8192);
  windows.family = "mistral";
  check_server_log(windows, "-c 32768 -np 1", 208, 32'768);

  Model drafted = small_model(8, {2, 1, 64, 64});
  drafted.family = "exaone-moe";
  drafted.draft_layers = {drafted.layers[0]};
  for (const int i : {0, 1, 2, 4, 5, 6}) drafted.layers[i].attention->window = 300;
  check_server_log(drafted, "-c 10000 -np 1 -fa off", 6.75, 10'240);

  check_server_log(small_model(3, {2, 1, 32, 32, Latent{512, 64}}), "-c 32768 -np 1 -ctk q8_0",
                   57.38, 32'768);

  Model hybrid = small_model(2);
  hybrid.layers.resize(8, {.states = {{State::Kind::mamba2, 4096, 2, 192, 3}}});
  check_server_log(hybrid, "-c 32768 -np 64 -fa off", 32 + 6.84, 512);

  Model uneven = small_model(4);
  uneven.layers[0].attention->kv_heads = 4;
  uneven.layers[2].attention.reset();
  uneven.layers[3].attention->kv_heads = 1;
  check_server_log(uneven, "-c 32768 -np 1 -fa on", 56, 32'768);
  check_server_log(uneven, "-c 32768 -np 1 -fa off", 92, 32'768);
}

TEST_CASE("llama.cpp's compute buffer is near what its CPU build reserved") {
  for (const auto& [args, mib] : std::map<std::string, double>{{"-c 8192 -np 1", 274.5},
                                                               {"-c 131072 -np 1", 424},
                                                               {"-c 65536 -np 4 -fa off", 1100},
                                                               {"-c 32768 -np 1 -ub 2048", 1066}}) {
    const Ledger ledger = deploy(llama_cpp_query(llama_shape(), args)).ledger;
    CHECK(std::abs(ratio(ledger.overhead.at(1).bytes, kMiB) / mib - 1) < 0.2);
  }
}

TEST_CASE("llama.cpp's indexers, compressed caches and host experts follow its source") {
  Model model = small_model(2, {2, 1, 32, 32, Latent{448, 64}});
  for (Layer& layer : model.layers) layer.side_caches = {{SideCache::Kind::indexer, 128, 1, 132}};
  const auto pool = [&](const char* args, const char* version) {
    return deploy(llama_cpp_query(model, args, version)).ledger.pool_bytes;
  };
  CHECK_THROWS_AS(pool("-c 1024", "1.0.0"), InputError);
  model.family = "glm_moe_dsa";
  CHECK(pool("-c 1024", "b9222") == Bytes{2} * 1024 * 512 * 2);
  CHECK(pool("-c 1024", "1.0.0") == Bytes{2} * 1024 * (512 + 128) * 2);

  // Four slots, each with a ring of 768 cells and 256 compressed ones.
  model.family = "deepseek_v4";
  for (Layer& layer : model.layers) {
    layer.attention->window = 128;
    layer.side_caches = {{SideCache::Kind::compressed, 512, 128}};
    layer.parameters.experts = kGiB;
  }
  CHECK(pool("-c 8192", "1.0.0") == Bytes{4} * 2 * (768 + 256) * 512 * 2);
  const auto weights = [&](const char* args) {
    return deploy(llama_cpp_query(model, args, "1.0.0")).ledger.weights_bytes;
  };
  CHECK(weights("") - weights("--n-cpu-moe 1") == 2 * kGiB);
  CHECK(weights("") - weights("--cpu-moe") == 4 * kGiB);
}

TEST_CASE("llama.cpp's unified cells are shared by its slots") {
  Query query = llama_cpp_query(llama_shape(), "-c 32768 -np 8 -kvu");
  CHECK(evaluate(query).capacity.conversations == 1);
  query.context = 8192;
  CHECK(evaluate(query).capacity.conversations == 4);
  query.context = 1024;
  CHECK(evaluate(query).capacity.conversations == 8);
}

TEST_CASE("llama.cpp would not start") {
  const auto refusal = [](const Model& model, const char* args, const char* version = "b9222") {
    return server_refusal(llama_cpp_query(model, args, version));
  };
  CHECK(refusal(llama_shape(), "-c 8192 -np 257") == "it takes at most 256 slots; lower -np");
  CHECK(refusal(llama_shape(), "-fa off -ctv q8_0").starts_with("-ctv q8_0 needs flash attention"));
  CHECK(
      refusal(small_model(1, {2, 2, 16, 16}), "-ctk q8_0").starts_with("-ctk q8_0 stores blocks"));
  CHECK(refusal(llama_shape(), "-c 1048576 -np 8").starts_with("these buffers need"));
  CHECK(refusal(llama_shape(), "-ctk f8_e4m3").starts_with("it has no cache type"));
  CHECK(refusal(llama_shape(), "-ctk f8_e4m3", "1.0.0") == "starts");
  CHECK(refusal(small_model(1, {2, 1, 32, 32, Latent{512, 64}}), "-ctk q8_0", "1.0.0") ==
        "a latent cache needs -ctk and -ctv to be the same");
}

TEST_CASE("llama.cpp's pasted command lines") {
  const auto pool = [](const char* args) {
    return deploy(llama_cpp_query(llama_shape(), args)).ledger.pool_bytes;
  };
  CHECK(pool("./build/bin/llama-server -hf a/b:Q4_K_M --ctx_size 8192 -fa --jinja --temp 0.6 "
             "--host 0.0.0.0 -ngl 999 -n -1") == kGiB);
  CHECK(pool("docker run -e LLAMA_ARG_CTX_SIZE=4096 ghcr.io/ggml-org/llama.cpp:server") ==
        kGiB / 2);
  CHECK(pool("LLAMA_ARG_CTX_SIZE=4096 LLAMA_ARG_CACHE_TYPE_K=f32 llama-server -c 8192") ==
        kGiB * 3 / 2);
  for (const char* args :
       {"--mmproj p.gguf", "-md d.gguf", "-ot exps=CPU", "--spec-type draft-mtp", "--lora a",
        "-nkvo", "-sm row", "-c 32k", "-c -1", "-np 0", "--ctx-sise 1", "-ts 0,0", "-ts 1e99,1",
        "-ts 1e-99,1e-99", "-ngl 1", "LLAMA_ARG_MMPROJ=p llama-server",
        "--override-kv a.block_count=int:2 --override-kv a.context_length=int:9"}) {
    INFO(args);
    CHECK_THROWS_AS(pool(args), InputError);
  }
}

TEST_CASE("llama.cpp places layers as -ngl and -ts say") {
  constexpr Bytes kLayerBytes = Bytes{2} * 218'112'000;
  constexpr Bytes kOutputBytes = Bytes{2} * 4096 * (128'256 + 1);
  const auto placed = [](const char* args) { return deploy(llama_cpp_query(llama_shape(), args)); };
  // The embedding table stays in host memory.
  CHECK(placed("-c 8192").ledger.weights_bytes == 32 * kLayerBytes + kOutputBytes);
  CHECK(!placed("-c 8192 -ngl 33").uses_host_memory);

  const Deployment partial = placed("-c 8192 -ngl 9");
  CHECK(partial.ledger.weights_bytes == 8 * kLayerBytes + kOutputBytes);
  CHECK(partial.ledger.pool_bytes == kGiB / 4);
  CHECK(partial.uses_host_memory);

  const Deployment split = placed("-c 8192 -ts 3,1");
  CHECK(split.parallel.pp == 2);
  CHECK(split.ledger.weights_bytes == 25 * kLayerBytes);
}

TEST_CASE("llama.cpp's launch command gives the planned answer, and one slot more does not fit") {
  std::mt19937 random(5);
  for (int round = 0; round < 60; ++round) {
    Model model = random_model(random);
    model.family = "deepseek32";
    const std::array flags = {"", "-kvu", "-fa off", "-ctk q8_0 -ctv q8_0 -ub 2048", "-ts 1,2"};
    Query query = llama_cpp_query(model, flags.at(round % flags.size()), "1.0.0");
    query.context = pick(random, {4000, 8192, 20'000});
    query.gpu.memory_bytes = pick(random, {40, 80}) * kGiB;
    const Plan plan = evaluate(query);
    INFO(shell_line(plan.deployment.command));
    REQUIRE(plan.fits);
    CHECK(plan.deployment.ledger.budget_bytes() < query.gpu.memory_bytes);

    query.engine_args = plan.deployment.command;
    const Plan pasted = evaluate(query);
    CHECK(pasted.capacity.low == plan.capacity.conversations);
    CHECK(pasted.deployment.ledger.budget_bytes() == plan.deployment.ledger.budget_bytes());
    CHECK(pasted.deployment.command == plan.deployment.command);

    const Count more = plan.capacity.conversations + 1;
    const Tokens each = round % flags.size() == 1 ? *query.context : round_up(*query.context, 256);
    query.engine_args.insert(query.engine_args.end(),
                             {"-np", std::to_string(more), "-c", std::to_string(more * each)});
    CHECK(!evaluate(query).fits);
  }
}

}  // namespace
}  // namespace kvplan

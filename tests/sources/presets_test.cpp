#include "core/cache.h"
#include "sources/catalog.h"
#include "sources/embedded.h"
#include "sources/gpu_preset.h"
#include "sources/layer_set.h"
#include "sources/model_preset.h"
#include "support/catch.h"
#include "support/models.h"
#include "support/temp_folder.h"

namespace kvplan {
namespace {

Model preset_from(const std::string& text) { return read_model_preset(parse_yaml(text, "f")); }

// Format 1, with every key: files like these must keep opening.
constexpr const char* kFormat1Model = R"(format: 1
name: every-key
family: test
source: written for this test
hub: [org/every-key]
hidden_size: 64
vocabulary: 100
max_context: 8k
stated_context: 4k
tied_embeddings: true
layer_count: 6
layers:
  - at: 0-4/2
    attention: {query_heads: 4, kv_heads: 2, head_dim: 16, value_dim: 8, window: 10, caches: 2}
    mlp: {width: 128, gated: false}
  - at: 1
    attention: {query_heads: 4, head_dim: 16, latent: {rank: 32, rope_dim: 8, query_rank: 16}, chunk: 20, selected_tokens: 5}
    side_caches: [{kind: indexer, width: 8, tokens_per_entry: 2, entry_bytes: 12}]
  - states: [{kind: mamba2, recurrent_elements: 1000, recurrent_element_bytes: 4, conv_channels: 50, conv_taps: 3, groups: 2, group_channels: 10}]
    mlp: {experts: 4, active_experts: 2, expert_width: 32}
    extra_parameters: {mixer: 1, key_value: 2, mlp: 3, experts: 4, other: -5}
draft_layers:
  - attention: {query_heads: 4, kv_heads: 4, head_dim: 16}
extra_parameters: {embedding: 1, encoders: 2, other: 3}
weights: {format: mixed, bits: {mixer: 8, mlp: 8, experts: 4.25, embedding: 16, head: 16, encoders: 16, other: 32}, size: 1MB, as_loaded: true, recomputed: true}
cache_dtype: fp8
what_if: true
bidirectional_images: true
notes: [A note.]
)";
constexpr const char* kFormat1Gpu = R"(format: 1
name: mine
title: My card
source: written for this test
memory: 1000MiB
memory_estimated: true
smi_memory: 1024MiB
bandwidth_gb_s: 900
measured_bandwidth_gb_s: 850.5
tflops: 100
compute_capability: 8.6
amd: true
gpus_per_node: 4
)";

}  // namespace

TEST_CASE("format 1 presets open whole") {
  const Model model = preset_from(kFormat1Model);
  const CacheSize size = cache_size(model.layers, 100, default_cache_dtype(model));
  CHECK(size.kv_bytes == 3 * 2 * 48 * 10 + 40 * 20 + 12 * 50);
  CHECK(size.state_bytes == 2 * Bytes{4000 + 300});
  CHECK(weights_bytes(model) == 1'000'000);
  CHECK(preset_from(write_model_preset(model)) == model);
  CHECK(write_gpu_preset(read_gpu_preset(parse_yaml(kFormat1Gpu, "f"))) == kFormat1Gpu);
}

TEST_CASE("a faulty preset names its line and cause") {
  const auto [from, to, message] = GENERATE(table<std::string, std::string, std::string>({
      {"format: 1", "format: 2", "upgrade kvplan"},
      {"kv_heads: 2,", "kv_heads: 3,", "f:13: 3 KV heads do not divide 4"},
      {"kv_heads: 2,", "kv_head: 2,", "f:14: unknown key 'kv_head'; did you mean 'kv_heads'?"},
      {"kv_heads: 2,", "", "'kv_heads' is missing"},
      {"- at: 1", "- at: 2", "layer 2 is described twice"},
      {"- at: 1", "- at: 6", "within 0-5"},
      {"layer_count: 6", "layer_count: 999999", "the limit is 4,096"},
      {"hidden_size: 64", "hidden_size: -64", "f:6: hidden_size"},
      {"experts: 4.25", "experts: .nan", "not a number"},
  }));
  std::string text = kFormat1Model;
  CHECK_THROWS_WITH(preset_from(text.replace(text.find(from), from.size(), to)), mentions(message));
}

TEST_CASE("the first presets match their checkpoints") {
  // Parameters as transformers counts them.
  const auto [name, token, parameters] = GENERATE(table<std::string, Bytes, Count>({
      {"llama-3-8b", 131'072, 8'030'261'248},
      {"llama-3-70b", 327'680, 70'553'706'496},
      {"llama-2-7b", 524'288, 6'738'415'616},
      {"falcon-7b", 8192, 6'921'720'704},
      {"mistral-7b-v0.1", 131'072, 7'241'732'096},
      {"deepseek-v3", 70'272, 671'026'404'352},
  }));
  const auto model = Catalog().model(name);
  CHECK(bytes_per_token(model->layers, {}) == token);
  CHECK(total_parameters(*model) == parameters);
}

TEST_CASE("every built-in preset is named as its file, gives its source and is found by its ids") {
  Catalog catalog;
  for (const std::string& name : catalog.model_names()) {
    const auto model = catalog.model(name);
    CHECK(model->name == name);
    CHECK_FALSE(model->source.empty());
    CHECK(*model == preset_from(std::string(find_embedded("models", name)->text)));
    for (const std::string& id : model->hub_ids) CHECK(catalog.find_model_preset(id)->name == name);
  }
  for (const std::string& name : catalog.gpu_names()) {
    const Gpu gpu = catalog.gpu(name);
    CHECK(gpu.name == name);
    CHECK_FALSE(gpu.source.empty());
    CHECK(gpu.memory_bytes <= gpu.smi_memory_bytes.value_or(*gpu.memory_bytes));
  }
  CHECK(format_gib(*catalog.gpu("H100").memory_bytes) == "79.19 GiB");
}

TEST_CASE("a user's folder adds models and GPUs") {
  const TempFolder folder;
  folder.write("a.yaml", kFormat1Model);
  folder.write("b.YML", kFormat1Gpu);
  Catalog catalog({folder.path()});
  CHECK(catalog.model("ORG/Every-Key")->name == "every-key");
  CHECK(catalog.gpu("mine").title == "My card");
  folder.write("c.yaml", kFormat1Gpu);
  CHECK_THROWS_WITH(Catalog({folder.path()}), mentions("c.yaml:2: name: another"));
}

TEST_CASE("a version outside the known ones gets the nearest rules, and a note") {
  Catalog catalog;
  CHECK_FALSE(catalog.engine("vLLM@v0.19.0")->note);
  CHECK_THAT(catalog.engine("vllm@9.0")->note.value(), mentions("newer"));
  CHECK(catalog.engine("vllm@9.0")->values == catalog.engine("vllm")->values);
  CHECK_THAT(catalog.engine("vllm@0.2")->note.value(), mentions("older"));
  CHECK_THROWS_WITH(catalog.engine("vllm@new"), mentions("not a version"));
}

TEST_CASE("property: presets and layer sets read back as written") {
  std::mt19937 random(5);
  for (int i = 0; i < 100; ++i) {
    const Model model = random_model(random);
    REQUIRE(preset_from(write_model_preset(model)) == model);
    std::vector<int> indices = {0};
    while (indices.back() < 40)
      indices.push_back(indices.back() + 1 + static_cast<int>(random() % 3));
    REQUIRE(parse_layer_set(format_layer_set(indices), 50) == indices);
  }
}

}  // namespace kvplan

#include <filesystem>

#include "fixtures.h"
#include "sources/checkpoint/model_source.h"
#include "sources/checkpoint/safetensors.h"
#include "support/catch.h"
#include "support/temp_folder.h"

namespace kvplan {
namespace {

using Files = std::map<std::string, std::string>;

constexpr const char* kIndex = "model.safetensors.index.json";
constexpr const char* kSecondShard = "model-00002-of-00003.safetensors";

Model folder_model(const Files& files) {
  const TempFolder folder;
  for (const auto& [name, content] : files) folder.write(name, content);
  return load_model_source(folder.path(), {});
}

std::optional<Bytes> weights_of(const std::string& config,
                                const std::vector<TensorEntry>& tensors) {
  return folder_model({{"config.json", config}, {"model.safetensors", safetensors_file(tensors)}})
      .exact_weights_bytes;
}

TEST_CASE("a config is read under any name, and a folder gives its own") {
  const TempFolder folder;
  const Model file = load_model_source(folder.write("My model.JSON", llama_config()), {});
  CHECK(file.name == "My model");
  CHECK(!file.exact_weights_bytes);

  const std::string config = folder.write("tiny/config.json", "\xEF\xBB\xBF" + llama_config());
  CHECK(load_model_source(config, {}).name == "tiny");
  const Model whole = load_model_source(folder.path("tiny/"), {});
  CHECK(whole.name == "tiny");
  CHECK(whole.location == folder.path("tiny/"));
  CHECK(whole.layers == file.layers);

  folder.write("tiny/hf_quant_config.json",
               R"({"quantization": {"quant_algo": "FP8", "kv_cache_quant_algo": "FP8"}})");
  CHECK(load_model_source(config, {}).cache_dtype == "fp8");
  CHECK(load_model_source(folder.path("tiny"), {}).cache_dtype == "fp8");
}

TEST_CASE("a repository's folder in the Hub cache stands for its snapshot") {
  const TempFolder cache;
  cache.write("models--org--m/refs/main", "abc\n");
  const std::string config =
      cache.write("models--org--m/snapshots/abc/config.json", llama_config());
  CHECK(load_model_source(cache.path("models--org--m"), {}).name == "org/m");

  std::filesystem::remove(config);
  std::filesystem::create_symlink("../../blobs/absent", config);
  CHECK_THROWS_WITH(load_model_source(cache.path("models--org--m"), {}),
                    mentions("links to a missing file"));
}

TEST_CASE("one copy of the weights is counted") {
  Files files = sharded_checkpoint(3, 1000);
  const std::string copy = safetensors_file({{"layers.0.wq.weight", 2900}});
  files["consolidated.safetensors"] = files["original/model.safetensors"] = copy;
  files["model-00001-of-00007.safetensors"] = copy;
  CHECK(folder_model(files).exact_weights_bytes == 3000);
  CHECK(folder_model({{"config.json", llama_config()}, {"consolidated.safetensors", copy}})
            .exact_weights_bytes == 2900);

  Files unindexed = sharded_checkpoint(3, 1000);
  unindexed.erase(kIndex);
  CHECK(folder_model(unindexed).exact_weights_bytes == 3000);
}

TEST_CASE("of several sets of weights, the one that an engine loads is counted") {
  const auto file = [](const char* tensor, Bytes bytes) {
    return safetensors_file({{tensor, bytes}});
  };
  const auto weights = [](Files files) {
    files["config.json"] = llama_config();
    return folder_model(files).exact_weights_bytes;
  };
  const std::string whole = file("model.embed_tokens.weight", 900);
  CHECK(weights({{"model.safetensors", file("a", 900)},
                 {"extra.safetensors", file("b", 100)},
                 {kIndex,
                  R"({"weight_map": {"a": "model.safetensors", "b": "extra.safetensors"}})"}}) ==
        1000);

  const std::string parents_index = sharded_checkpoint(7, 1).at(kIndex);
  CHECK(weights({{"model.safetensors", whole}, {kIndex, parents_index}}) == 900);
  Files shards = sharded_checkpoint(3, 1000);
  shards[kIndex] = parents_index;
  CHECK(weights(shards) == 3000);
  shards.erase(kIndex);
  shards["model-00001-of-00001.safetensors"] = whole;
  CHECK(!weights(shards));

  CHECK(weights({{"gptq_model-4bit-128g.safetensors", whole}}) == 900);
  CHECK(!weights({{"projector.safetensors", file("projector.weight", 900)}}));
  CHECK(!weights({{"adapter_model.safetensors", whole}}));
}

TEST_CASE("params.json or a GGUF file answers where config.json cannot") {
  const std::string params =
      R"({"dim": 8, "n_layers": 3, "n_heads": 2, "n_kv_heads": 2, "hidden_dim": 8, "vocab_size": 16})";
  CHECK(folder_model({{"params.json", params}}).layers.size() == 3);
  CHECK(folder_model({{"params.json", params}, {"config.json", llama_config()}}).layers.size() ==
        2);

  Files files = {{"config.json", R"({"model_type": "novel"})"},
                 {"m.gguf", gguf_file("llama").bytes()}};
  CHECK(folder_model(files).layers.size() == 8);
  files["model.safetensors"] = safetensors_file({{"a", 8}});
  CHECK_THROWS_WITH(folder_model(files), mentions("'novel' is unknown"));
}

TEST_CASE("weights are counted as an engine loads them") {
  const TensorEntry table{"model.embed_tokens.weight", 256};
  const TensorEntry head{"lm_head.weight", 256};
  const std::string tied = llama_config(R"("tie_word_embeddings": true)");
  CHECK(weights_of(llama_config(), {table, head}) == 512);
  CHECK(weights_of(tied, {table, head}) == 256);
  CHECK(weights_of(tied, {head}) == 256);
  CHECK(weights_of(tied, {table, {"h.0.attn.bias", 900}, {"h.0.attn.c_attn.bias", 8}}) == 264);

  CHECK(weights_of(tied, {{"model.embed_tokens.weight", 512, "F32"}}) == 256);
  CHECK(weights_of(tied, {{"w", 1000, "F8_E4M3"}, {"w_scale_inv", 40, "F32"}}) == 1040);

  const std::string drafted = R"({"model_type": "deepseek_v3", "num_hidden_layers": 4,
                                  "num_nextn_predict_layers": 1})";
  CHECK(weights_of(drafted, {{"model.layers.3.a.weight", 100},
                             {"model.layers.4.eh_proj.weight", 20},
                             {"mtp.fc.weight", 20},
                             {"vision_tower.encoder.layers.9.a.weight", 2}}) == 102);
}

TEST_CASE("a partial download never passes for the whole") {
  Files files = sharded_checkpoint(3, 1000);
  const std::string shard = files[kSecondShard];
  for (const std::size_t length : {0UL, 5UL, 40UL, shard.size() - 1}) {
    files[kSecondShard] = shard.substr(0, length);
    CHECK(error_of([&] { folder_model(files); }).find("cut short") != std::string::npos);
  }
  files[kSecondShard] = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n";
  CHECK(error_of([&] { folder_model(files); }).find("git lfs pull") != std::string::npos);

  files[kSecondShard] = safetensors_file({{"another.weight", 2}});
  CHECK(!folder_model(files).exact_weights_bytes);

  files.erase(kSecondShard);
  for (int with_index = 1; with_index >= 0; --with_index, files.erase(kIndex)) {
    const Model model = folder_model(files);
    CHECK(!model.exact_weights_bytes);
    CHECK(model.notes.back() ==
          "The checkpoint lacks 1 of its 3 shards, so weights are estimated.");
  }
}

TEST_CASE("damaged safetensors headers and indexes are refused") {
  CHECK_THROWS_AS(read_safetensors_header(ByteCursor(little_endian(~0ULL, 8) + "{}")), InputError);
  for (const std::string& json :
       {std::string(100'000, '['), std::string(R"({"a": {"data_offsets": [8, 4]}})"),
        std::string(R"({"a": {"data_offsets": [0, 18446744073709551615]}})"),
        std::string(R"({"a": {"data_offsets": [-4, 0]}})"), std::string(R"({"a": 1})")})
    CHECK_THROWS_AS(read_safetensors_header(ByteCursor(little_endian(json.size(), 8) + json)),
                    InputError);
  for (const char* json : {"{}", "[1", R"({"weight_map": {"a": "../x"}})"})
    CHECK_THROWS_AS(parse_shard_index(json), InputError);
}

TEST_CASE("a folder without a clear model says what it has") {
  const std::string gguf = gguf_file("llama").bytes();
  CHECK(folder_model({{"config.json", llama_config()}, {"m.gguf", gguf}}).layers.size() == 8);
  CHECK(error_of([&] {
          folder_model({{"a.gguf", gguf}, {"Q8/b.gguf", gguf}});
        }).ends_with(": Q8/b.gguf, a.gguf"));
  CHECK(error_of([] {
          folder_model({{"adapter_config.json", "{}"}});
        }).ends_with("it is an adapter, so give its base model"));
  for (const std::string name : {"checkpoint-5/config.json", "Config.JSON"})
    CHECK_THROWS_WITH(folder_model({{name, llama_config()}}), mentions(name + "?"));
}

}  // namespace
}  // namespace kvplan

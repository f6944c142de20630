#include <random>

#include "core/cache.h"
#include "core/weights.h"
#include "fixtures.h"
#include "sources/checkpoint/gguf_model.h"
#include "sources/checkpoint/model_source.h"
#include "support/catch.h"
#include "support/temp_folder.h"

namespace kvplan {
namespace {

Model parsed(const std::string& bytes, const std::optional<std::string>& family = std::nullopt) {
  return model_from_gguf(read_gguf_header(ByteCursor(bytes)), family);
}

// A letter a layer: Full, Window, Chunked, Borrowed, State, state and Attention, or nothing.
std::string layer_letters(const GgufFile& file) {
  std::string letters;
  for (const Layer& layer : parsed(file.bytes()).layers) {
    const auto& attention = layer.attention;
    if (!layer.states.empty())
      letters += attention ? 'A' : 'S';
    else if (!attention || attention->caches == 0)
      letters += attention ? 'B' : '-';
    else if (attention->window)
      letters += attention->chunked ? 'C' : 'W';
    else
      letters += 'F';
  }
  return letters;
}

GgufFile hybrid_file(const std::string& architecture,
                     const std::map<std::string, std::vector<Count>>& keys) {
  return gguf_file(architecture, keys)
      .set({{"ssm.conv_kernel", {4}},
            {"ssm.inner_size", {512}},
            {"ssm.state_size", {64}},
            {"ssm.group_count", {2}},
            {"shortconv.l_cache", {3}},
            {"kda.head_dim", {32}},
            {"wkv.head_size", {64}}});
}

TEST_CASE("a GGUF's per-layer head array is not a scalar") {
  const Model model = parsed(gguf_file("deci", {{"block_count", {4}},
                                                {"attention.head_count", {4, 4, 0, 4}},
                                                {"attention.head_count_kv", {4, 2, 0, 1}}})
                                 .bytes());
  CHECK(bytes_per_token(model.layers, {}) == (4 + 2 + 0 + 1) * Bytes{2} * 64 * 2);
  CHECK(error_of([] {
          parsed(gguf_file("deci", {{"attention.head_count_kv", {4, 2}}}).bytes());
        }) == "key 'deci.attention.head_count_kv' has no whole number for layer 2");
}

TEST_CASE("window layers follow llama.cpp's code where the file is silent") {
  const std::string window = "attention.sliding_window";
  const std::string pattern = window + "_pattern";
  CHECK(layer_letters(gguf_file("llama", {{window, {512}}})) == "FFFFFFFF");
  CHECK(layer_letters(gguf_file("gemma2")) == "WFWFWFWF");
  CHECK(layer_letters(gguf_file("gemma3")) == "FFFFFFFF");
  CHECK(layer_letters(gguf_file("gemma3", {{window, {512}}})) == "WWWWWFWW");
  CHECK(layer_letters(gguf_file("gemma3", {{window, {512}}, {pattern, {3}}})) == "WWFWWFWW");
  CHECK(layer_letters(gguf_file("smallthinker", {{window, {512}}})) == "FWWWFWWW");
  CHECK(layer_letters(gguf_file("exaone4", {{window, {512}}})) == "FFFFFFFF");
  CHECK(layer_letters(gguf_file("llama4")) == "CCCFCCCF");
  CHECK(layer_letters(gguf_file("llama4", {{window, {0}}})) == "FFFFFFFF");
  CHECK(layer_letters(gguf_file("gemma3n", {{window, {512}}, {"block_count", {22}}})) ==
        "WWWWFWWWWFWWWWFWWWWFBB");

  const GgufFile gemma4 = gguf_file("gemma4", {{window, {512}},
                                               {pattern, {1, 1, 0, 1, 1, 0, 1, 0}},
                                               {"attention.shared_kv_layers", {2}},
                                               {"attention.key_length", {128}},
                                               {"attention.key_length_swa", {32}}});
  CHECK(layer_letters(gemma4) == "WWFWWFBB");
  CHECK(parsed(gemma4.bytes()).layers[0].attention->key_dim == 32);
  CHECK(parsed(gemma4.bytes()).layers[2].attention->key_dim == 128);
  CHECK_THROWS_AS(parsed(gguf_file("gemma4", {{window, {512}}}).bytes()), InputError);
}

TEST_CASE("recurrent layers and their state") {
  const std::map<std::string, std::vector<Count>> heads = {
      {"attention.head_count_kv", {0, 0, 2, 0, 0, 0, 2, 0}},
      {"feed_forward_length", {0, 64, 0, 0, 64, 0, 0, 0}}};
  CHECK(layer_letters(hybrid_file("granitehybrid", heads)) == "SSFSSSFS");
  CHECK(layer_letters(hybrid_file("nemotron_h", heads)) == "S-FS-SFS");
  CHECK(layer_letters(hybrid_file("falcon-h1", {})) == "AAAAAAAA");
  CHECK(layer_letters(hybrid_file("mamba2", {})) == "SSSSSSSS");
  CHECK(layer_letters(hybrid_file("qwen35", {{"nextn_predict_layers", {1}}})) == "SSSFSSS");

  const auto elements = [&](const std::string& architecture) {
    return state_elements(parsed(hybrid_file(architecture, heads).bytes()).layers[0].states.at(0));
  };
  CHECK(elements("jamba") == 512 * 64 + 3 * 512);
  CHECK(elements("granitehybrid") == 512 * 64 + 3 * (512 + 2 * 2 * 64));
  CHECK(elements("qwen3next") == 512 * 64 + 3 * (512 + 2 * 2 * 64));
  CHECK(elements("kimi-linear") == 4 * 32 * 32 + 3 * 3 * 4 * 32);
  CHECK(elements("lfm2") == 512);
  CHECK(elements("rwkv7") == 256 * 64 + 2 * 256);
}

TEST_CASE("latent, indexed and compressed caches") {
  const std::map<std::string, std::vector<Count>> latent = {
      {"attention.head_count_kv", {1}},       {"attention.key_length", {576}},
      {"attention.value_length", {512}},      {"attention.kv_lora_rank", {512}},
      {"attention.key_length_mla", {192}},    {"attention.value_length_mla", {128}},
      {"attention.indexer.key_length", {128}}};
  const auto first_token = [](const GgufFile& file) {
    return cache_size(parsed(file.bytes()).layers, 1, {}).kv_elements;
  };
  CHECK(first_token(gguf_file("deepseek2", latent)) == Count{8} * 576);
  CHECK(first_token(gguf_file("deepseek32", latent)) == Count{8} * (576 + 128));
  CHECK(first_token(gguf_file("glm-dsa", latent).set({{"context_length", {1 << 20}}})) ==
        8 * 576 + 4 * 128);
  // Before the _mla keys, every head was cached.
  CHECK(first_token(gguf_file("deepseek2", {{"attention.kv_lora_rank", {512}},
                                            {"attention.key_length", {192}},
                                            {"attention.value_length", {128}}})) ==
        Count{8} * 2 * 320);

  const Model v4 = parsed(gguf_file("deepseek4", latent)
                              .set({{"block_count", {3}},
                                    {"attention.key_length_mla", {0}},
                                    {"attention.key_length", {512}},
                                    {"rope.dimension_count", {64}},
                                    {"attention.sliding_window", {128}},
                                    {"attention.compress_ratios", {0, 4, 128}}})
                              .bytes());
  const CacheSize size = cache_size(v4.layers, 1024, {});
  CHECK(size.kv_elements == 3 * 128 * 512 + 256 * (512 + 128) + 8 * 512);
  CHECK(size.state_elements == 32 * (512 + 128) + 256 * 512);
}

TEST_CASE("weights are the tensors' bytes, without draft layers") {
  GgufFile file = gguf_file("glm4moe", {{"nextn_predict_layers", {1}},
                                        {"expert_count", {4}},
                                        {"expert_used_count", {1}},
                                        {"expert_feed_forward_length", {8}}});
  constexpr Bytes kExperts = Bytes{32} * 144;  // 32 blocks of q4_k
  file.tensors.push_back({"blk.1.ffn_up_exps.weight", {256, 8, 4}, 12, kExperts});
  file.tensors.push_back({"blk.0.attn_norm.weight", {256}, 0, 1024});
  file.tensors.push_back({"blk.7.nextn.eh_proj.weight", {256, 512}});
  const Model model = parsed(file.bytes());
  CHECK(model.exact_weights_bytes == 4096 + kExperts + 1024);
  CHECK(estimated_weights_bytes(model) == model.exact_weights_bytes);
  CHECK(total_parameters(model) == 2048 + 8192 + 256);
  CHECK(active_parameters(model) == 2048 + 8192 / 4 + 256);
  CHECK(model.weight_format.name == "q4_k");
  CHECK(model.vocabulary == 8);
  CHECK(model.draft_layers.size() == 1);
}

TEST_CASE("an unknown architecture is answered only when nothing could change its cache") {
  GgufFile file = gguf_file("novel", {{"block_count", {1}}, {"rope.dimension_count", {64}}});
  CHECK_THROWS_AS(parsed(file.bytes()), InputError);
  file.tensors.push_back({"blk.0.attn_k.weight", {256, 128}});
  CHECK(layer_letters(file) == "F");

  file.set({{"attention.sliding_window", {512}}});
  file.tensors.push_back({"blk.0.ssm_in.weight", {256, 8}});
  CHECK(error_of([&] { parsed(file.bytes()); })
            .starts_with("architecture 'novel' is unknown, and 'attention.sliding_window', "
                         "'ssm_in' could change its cache"));
  CHECK(parsed(file.bytes(), "gemma3").layers[0].attention->window == 512);
  CHECK(error_of([] { parsed(gguf_file("bert").bytes()); }).find("no conversations") !=
        std::string::npos);
}

TEST_CASE("a split model needs every part, and any part names it") {
  const TempFolder folder;
  GgufFile first = gguf_file("llama");
  GgufFile second{.tensors = {{"output.weight", {256, 8}}}};
  for (GgufFile* part : {&first, &second}) {
    part->values["split.no"] = GgufFile::number(part == &first ? 0 : 1);
    part->values["split.count"] = GgufFile::number(2);
    part->values["split.tensors.count"] = GgufFile::number(2);
  }
  const std::string path = folder.write("é m-00001-of-00002.gguf", first.bytes());
  CHECK(error_of([&] {
          load_model_source(path, {});
        }).ends_with("m-00002-of-00002.gguf: this part is missing; download every part"));

  const std::string other = folder.write("é m-00002-of-00002.gguf", second.bytes());
  folder.write("mmproj-f16.gguf", gguf_file("clip").bytes());
  const Model model = load_model_source(path, {});
  CHECK(model.exact_weights_bytes == 8192);
  CHECK(model.name == "é m");
  CHECK(model.location == path);
  CHECK(load_model_source(other, {}) == model);
  CHECK(load_model_source(folder.path(), {}) == model);
  CHECK_THROWS_AS(load_model_source(folder.write("renamed.gguf", first.bytes()), {}), InputError);
}

TEST_CASE("a GGUF file is known by its content, and a long header is walked") {
  GgufFile file = gguf_file("llama");
  std::string& tokens = file.values["tokenizer.ggml.tokens"] = GgufFile::array(8, 40'000);
  for (int i = 0; i < 40'000; ++i) tokens += GgufFile::string("token");
  const TempFolder folder;
  CHECK(load_model_source(folder.write("sha256-0123", file.bytes()), {}).layers.size() == 8);
}

TEST_CASE("damaged GGUF files are refused") {
  const std::string whole = gguf_file("llama").bytes();
  for (std::size_t length = 0; length < whole.size(); length += length < 400 ? 1 : 999)
    CHECK_THROWS_AS(parsed(whole.substr(0, length)), InputError);
  CHECK(error_of([] {
          parsed("version https://git-lfs.github.com/spec/v1\n");
        }).starts_with("is a Git LFS pointer"));

  for (const std::string& value :
       {GgufFile::array(8, Count{1} << 60), GgufFile::array(10, Count{1} << 61),
        GgufFile::array(9, 1), little_endian(8, 4) + little_endian(~0ULL, 8)}) {
    GgufFile file = gguf_file("llama");
    file.values["a"] = value;
    CHECK_THROWS_AS(parsed(file.bytes()), InputError);
  }
  for (const char* key : {"block_count", "attention.head_count", "embedding_length"})
    for (const Count value : {Count{0}, Count{0xffff'ffff}})
      CHECK_THROWS_AS(parsed(gguf_file("llama", {{key, {value}}}).bytes()), InputError);
}

TEST_CASE("any change to a header gives a valid model or an input error") {
  std::mt19937 random(7);
  const std::string whole = hybrid_file("qwen3next", {}).bytes();
  int refused = 0;
  for (int round = 0; round < 300; ++round) {
    std::string bytes = whole;
    bytes[random() % (whole.size() - 4096)] = static_cast<char>(random() % 2 == 0 ? 0 : random());
    refused += error_of([&] { parsed(bytes); }) == "no error" ? 0 : 1;
  }
  CHECK(refused > 100);
}

}  // namespace
}  // namespace kvplan

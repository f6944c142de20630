#include <algorithm>
#include <random>
#include <sstream>

#include "config/read_config.h"
#include "core/text.h"
#include "sources/config/expression.h"
#include "sources/config/family.h"
#include "sources/file.h"

namespace kvplan {
namespace {

std::string letters_of(const std::string& type, int layers, const std::string& members = "") {
  return layer_letters(read_type(type, fmt::format(R"("num_hidden_layers": {}{}{})", layers,
                                                   members.empty() ? "" : ", ", members)));
}

TEST_CASE("Qwen3-4B's head size is not its hidden size over its heads") {
  const Model model =
      read_type("qwen3", R"("hidden_size": 2560, "num_hidden_layers": 36, "head_dim": 128,
    "num_attention_heads": 32, "num_key_value_heads": 8, "intermediate_size": 9728, "tie_word_embeddings": true)");
  CHECK(first_token_bytes(model) == 147'456);
  CHECK(total_parameters(model) == 4'022'468'096);
}

TEST_CASE("DeepSeek-V3 stores one latent and its RoPE key") {
  const Model model =
      read_type("deepseek_v3", R"("num_hidden_layers": 61, "num_key_value_heads": 128,
    "kv_lora_rank": 512, "qk_rope_head_dim": 64, "num_nextn_predict_layers": 1)");
  CHECK(first_token_bytes(model) == 70'272);
  CHECK(total_parameters(model) == 671'026'404'352);
  CHECK(active_parameters(model) == Approx(37e9).epsilon(0.02));
  REQUIRE(model.draft_layers.size() == 1);
  CHECK(model.draft_layers[0].mlp.experts == 256);
}

TEST_CASE("every type's defaults give what transformers measures") {
  const std::string table = read_text_file(KVPLAN_ROOT "/tests/config/class_defaults.txt", kMiB);
  int checked = 0;
  for (const std::string& line : split(table, '\n')) {
    if (line.empty() || line.starts_with('#')) continue;
    std::string type;
    Count kv_elements = 0;
    Count state_elements = 0;
    double parameters = 0;
    std::istringstream(line) >> type >> kv_elements >> state_elements >> parameters;
    INFO(type);
    const Model model = read_type(type);
    CHECK(cache_at(model, 131'072).kv_elements == kv_elements);
    CHECK(cache_at(model, 131'072).state_elements == state_elements);
    CHECK(total_parameters(model) == Approx(parameters).epsilon(0.004));
    ++checked;
  }
  CHECK(checked >= 100);
}

TEST_CASE("every family's formulas parse, and name only rules that exist") {
  const std::vector<std::string> names = family_names();
  std::vector<std::string> defined{"IsAttention", "IsSliding",   "IsDraft", "TextHidden",
                                   "TextTied",    "VisionWidth", "i"};
  for (const std::string& name : names) {
    INFO(name);
    CHECK(std::ranges::count(names, name) == 1);
    const Family family = find_family(name).value();
    CHECK((family.text.empty() || family.text == "own" || find_family(family.text)));
    for (const auto& [key, tower] : family.towers) CHECK(find_family(tower).value().is_tower());
    const auto check_names = [&](const auto& self, const Expression& expression) -> void {
      const std::string word(expression.word);
      const bool is_rule = expression.kind == Expression::Kind::name && word[0] <= 'Z' &&
                           word.find('_') == std::string::npos;
      if (is_rule && !name.starts_with('.') && !family.rules.contains(word))
        CHECK_THAT(join(defined), mentions(word));
      for (const Expression& operand : expression.operands) self(self, operand);
    };
    for (const auto& [rule, formula] : family.rules)
      check_names(check_names, parse_expression(formula));
  }
}

TEST_CASE("a wrapper leaves its language model's cache alone and adds its towers") {
  const std::string text =
      R"("model_type": "llama", "num_hidden_layers": 3, "num_key_value_heads": 2)";
  for (const std::string& name : family_names()) {
    const Family family = find_family(name).value();
    if (!family.is_wrapper() || name.starts_with('.') || family.rules.contains("Refusal")) continue;
    INFO(name);
    const Model model =
        read_type(name, R"("text_config": {)" + text +
                            R"(}, "vision_config": {"hidden_size": 64, "num_hidden_layers": 2})");
    CHECK(model.family == name);
    CHECK(model.layers == read_config(text).layers);
    CHECK((model.outer.encoders > 0 || !family.towers.contains("vision_config")));
  }
}

TEST_CASE("a wrapper's language model may omit its type and its defaults, or sit at the top") {
  const Model gemma =
      read_type("gemma3", R"("text_config": {"hidden_size": 2560, "intermediate_size": 10240,
    "num_hidden_layers": 34, "sliding_window": 1024}, "vision_config": {"hidden_size": 1152, "image_size": 896,
    "intermediate_size": 4304, "num_hidden_layers": 27, "patch_size": 14, "vision_use_head": false})");
  CHECK(cache_at(gemma, 8192).kv_elements == Count{2} * 4 * 256 * (5 * 8192 + 29 * 1024));
  CHECK(total_parameters(gemma) == Approx(4'300'079'472).epsilon(1e-5));

  CHECK(layer_letters(read_type("qwen2_vl", R"("hidden_size": 512, "num_hidden_layers": 2)")) ==
        "FF");
  CHECK(layer_letters(read_type(
            "qwen2_5_omni", R"("thinker_config": {"text_config": {"num_hidden_layers": 3}})")) ==
        "FFF");
  CHECK_THROWS_WITH(read_type("mistral3"), mentions("'text_config', which is missing"));
}

TEST_CASE("windows follow the family, its switches and layer_types") {
  CHECK(letters_of("mistral", 2) == "SS");
  CHECK(letters_of("mistral", 2, R"("sliding_window": null)") == "FF");
  CHECK(letters_of("mistral", 2, R"("layer_types": ["full_attention", "sliding_attention"])") ==
        "FS");
  CHECK(letters_of("gemma2", 4) == "SFSF");
  CHECK(letters_of("gemma3_text", 6, R"("sliding_window_pattern": 3)") == "SSFSSF");
  CHECK(letters_of("exaone4", 5, R"("sliding_window_pattern": "LLLG")") == "SSSFS");
  CHECK(letters_of("qwen2", 4, R"("sliding_window": 64, "max_window_layers": 2)") == "FFFF");
  CHECK(letters_of("qwen2", 4, R"("use_sliding_window": true, "max_window_layers": 2)") == "FFSS");
  CHECK(letters_of("gpt_neo", 4, R"("attention_types": [[["global", "local"], 2]])") == "FSFS");
  CHECK(letters_of("llama4_text", 5, R"("no_rope_layers": [])") == "CCCFC");
  CHECK(letters_of("llama4_text", 2, R"("no_rope_layers": [0, 1])") == "FC");
  CHECK(letters_of("mimo_v2_flash", 2,
                   R"("hybrid_layer_pattern": [1, 0], "attention_chunk_size": 128)") == "SF");
  CHECK(letters_of("bamba", 2, R"("attn_layer_indices": [1], "sliding_window": 64)") == "RF");
}

TEST_CASE("layers may be recurrent, shared, empty or looped") {
  CHECK(letters_of("jamba", 6) == "RRRRFR");
  CHECK(letters_of("qwen3_next", 4, R"("full_attention_interval": 2)") == "RFRF");
  CHECK(letters_of("kimi_linear", 3, R"("linear_attn_config": {"kda_layers": [1, 2]})") == "RRF");
  CHECK(letters_of("glm5_next_text", 3, R"("linear_attn_config": {"kda_layers": [1, 2]})") ==
        "FRR");
  CHECK(letters_of("minimax", 3, R"("attn_type_list": [0, 0, 1])") == "RRF");
  CHECK(letters_of("gemma3n_text", 7, R"("num_kv_shared_layers": 2)") == "SSSSF==");
  CHECK(letters_of("mllama_text_model", 3, R"("cross_attention_layers": [1])") == "F-F");
  CHECK(layer_letters(read_type(
            "nemotron_h",
            R"("hybrid_override_pattern": "M-*E", "time_step_limit": [0.0, Infinity])")) == "R-F-");
  CHECK(layer_letters(read_type("longcat_flash", R"("num_layers": 2)")) == "FFFF");

  const std::string shape = R"("num_hidden_layers": 2, "hidden_size": 64, "num_attention_heads": 4,
    "intermediate_size": 128, "vocab_size": 100, )";
  CHECK(cache_at(read_type("ouro", shape + R"("total_ut_steps": 4)"), 1).kv_elements ==
        Count{4} * 2 * 128);
  const Model searched = read_type("nemotron-nas", shape + R"("block_configs": [
    {"attention": {"n_heads_in_group": 2}, "ffn": {"no_op": true}}, {"attention": {"no_op": true}, "ffn": {"ffn_mult": 3}}])");
  CHECK(layer_letters(searched) == "F-");
  CHECK(searched.layers[0].attention->kv_heads == 2);
}

TEST_CASE("Falcon's KV heads follow its two switches") {
  const auto kv_heads = [](const std::string& members) {
    return read_type("falcon", R"("hidden_size": 512, "num_attention_heads": 8, )" + members)
        .layers[0]
        .attention->kv_heads;
  };
  CHECK(kv_heads(R"("num_kv_heads": 8)") == 1);
  CHECK(kv_heads(R"("multi_query": false)") == 8);
  CHECK(kv_heads(R"("new_decoder_architecture": true, "num_kv_heads": 2)") == 2);
}

TEST_CASE("a config as published and as transformers 5 saves it is the same model") {
  const std::string gemma = R"("num_hidden_layers": 6, "attention_k_eq_v": true, )";
  const Model published = read_type(
      "gemma4_text", gemma + R"("global_head_dim": 384, "num_global_key_value_heads": 1)");
  CHECK(published.layers ==
        read_type(
            "gemma4_text",
            gemma + R"("per_layer_config": {"05": {"head_dim": 384, "num_key_value_heads": 1}})")
            .layers);
  CHECK(token_elements(*published.layers[5].attention) == Count{2} * 384);

  const Model compressed =
      read_type("deepseek_v4", R"("num_hidden_layers": 3, "compress_ratios": [0, 4, 128, 0])");
  CHECK(compressed == read_type("deepseek_v4", R"("num_hidden_layers": 3, "layer_types":
    ["sliding_attention", "compressed_sparse_attention", "heavily_compressed_attention"])"));
  CHECK(cache_at(compressed, 1024).kv_elements == 3 * 128 * 512 + 256 * (512 + 128) + 8 * 512);
  CHECK(cache_at(compressed, 1024).state_elements == 32 * (512 + 128) + 256 * 512);
}

TEST_CASE("only the layers that own an indexer store its keys") {
  const Model model = read_type(
      "glm_moe_dsa", R"("num_hidden_layers": 3, "indexer_types": ["full", "shared", "full"])");
  CHECK(cache_at(model, 1).kv_elements == 3 * 576 + 2 * 128);
  CHECK(first_token_bytes(model) == 3 * 576 * 2 + 2 * 132);
}

TEST_CASE("recurrent state keeps the precision that its config asks for") {
  const auto element_bytes = [](const Model& model) {
    return model.layers[0].states.at(0).recurrent_element_bytes;
  };
  CHECK(element_bytes(read_type("qwen3_5_text")) == 2);
  CHECK(element_bytes(read_type("qwen3_5_text", R"("mamba_ssm_dtype": "float32")")) == 4);
  CHECK(element_bytes(read_type("kimi_linear")) == 4);
  // vLLM keeps ZAYA's last two inputs and half of one value.
  CHECK(state_elements(read_type("zaya").layers[0].states.at(0)) == 2 * (8 + 2) * 128 + 128);
}

TEST_CASE("the longest context is derived as vLLM derives it") {
  const auto limit = [](const std::string& members, const std::string& type = "llama") {
    return read_type(type, R"("max_position_embeddings": 4096, )" + members).max_context;
  };
  CHECK(limit(R"("rope_scaling": {"type": "linear", "factor": 4})") == 16'384);
  CHECK(limit(R"("rope_scaling": {"rope_type": "linear", "factor": 8})", "gemma3_text") == 4096);
  CHECK(limit(R"("rope_scaling": {"rope_type": "llama3", "factor": 8})") == 4096);
  CHECK(
      limit(
          R"("rope_parameters": {"rope_type": "yarn", "factor": 4, "original_max_position_embeddings": 1024})") ==
      4096);
  CHECK(
      limit(
          R"("rope_scaling": {"type": "yarn", "factor": 4, "original_max_position_embeddings": 2048})") ==
      8192);
  CHECK(limit(R"("seq_length": 2048)") == 2048);
  CHECK(limit(R"("model_max_length": 131072)") == 131'072);
  CHECK(limit(R"("model_max_length": 1e30)") == 4096);
  CHECK_FALSE(read_type("bloom").max_context);
}

TEST_CASE("any plain shape gives the textbook figure") {
  std::mt19937 random(4);
  const auto up_to = [&](int most) {
    return std::uniform_int_distribution<Count>(1, most)(random);
  };
  for (int round = 0; round < 50; ++round) {
    const Count layers = up_to(12);
    const Count kv_heads = up_to(8);
    const Count heads = kv_heads * up_to(8);
    const Count head_dim = up_to(256);
    const Model model = read_type(
        round % 2 == 0 ? "llama" : "never_heard_of",
        fmt::format(
            R"("num_hidden_layers": {}, "num_key_value_heads": {}, "num_attention_heads": {},
          "hidden_size": {}, "intermediate_size": 8, "vocab_size": 8)",
            layers, kv_heads, heads, heads * head_dim));
    CHECK(first_token_bytes(model) == 2 * layers * kv_heads * head_dim * 2);
  }
}

}  // namespace
}  // namespace kvplan

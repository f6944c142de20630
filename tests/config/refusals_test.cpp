#include <algorithm>
#include <array>
#include <random>

#include "config/read_config.h"
#include "core/text.h"
#include "sources/config/family.h"
#include "sources/embedded.h"
#include "sources/model_preset.h"

namespace kvplan {
namespace {

Model read_unknown(const std::string& more = "", const std::optional<std::string>& family = {}) {
  return read_config(
      R"("model_type": "novel", "hidden_size": 256, "num_hidden_layers": 2, "num_attention_heads": 4,
    "intermediate_size": 512, "vocab_size": 100, "rope_theta": 1e4, "rms_norm_eps": 1e-5)" +
          more,
      family);
}

Model read_json(const std::string& json) {
  return model_from_config({json, std::nullopt}, std::nullopt);
}

TEST_CASE("an unknown type is answered when every key is accounted for") {
  const Model model =
      read_unknown(R"(, "num_key_value_heads": 2, "kv_lora_rank": null, "use_mla": false)");
  CHECK(first_token_bytes(model) == Count{2} * 2 * 2 * 64 * 2);
  CHECK(model.family == "novel");
  CHECK_THAT(join(model.notes), mentions("'novel' is unknown"));
  CHECK(layer_letters(read_unknown(
            R"(, "sliding_window": 8, "layer_types": ["sliding_attention", "full_attention"])")) ==
        "SF");
  CHECK(layer_letters(read_type(
            "novel_vl", R"("llm_config": {"model_type": "gemma2", "num_hidden_layers": 2})")) ==
        "SF");
}

TEST_CASE("an unknown type is refused with the keys and a way on") {
  CHECK_THROWS_WITH(read_unknown(R"(, "memory_slots": 64, "kv_lora_rank": 32)"),
                    mentions("'kv_lora_rank', 'memory_slots'") && mentions("--as deepseek_v3") &&
                        mentions("kvplan import"));
  CHECK_THROWS_WITH(read_unknown(R"(, "sliding_window": 8)"), mentions("'sliding_window'"));
  CHECK_THROWS_WITH(read_unknown(R"(, "layer_types": ["novel", "novel"])"),
                    mentions("'layer_types'"));
  CHECK_THROWS_WITH(read_unknown(R"(, "architectures": ["NovelForMaskedLM"])"),
                    mentions("may not be a decoder"));
  CHECK_THROWS_WITH(
      read_type("novel_vl", R"("text_config": {"model_type": "novel", "hidden_size": 8})"),
      mentions("so is its language model's"));
  CHECK_THROWS_WITH(read_json("{}"), mentions("no 'model_type'"));
}

TEST_CASE("a known type is refused for a cache key that it does not read") {
  CHECK_THROWS_WITH(read_type("llama", R"("kv_lora_rank": 512)"),
                    mentions("'kv_lora_rank' can change what a model needs"));
  CHECK_THROWS_WITH(read_type("llama", R"("num_hidden_layers": 1, "layer_types": ["mamba"])"),
                    mentions("a kind of layer that llama has"));
  CHECK_THROWS_WITH(read_type("llama", R"("per_layer_config": {"0": {"skip": ["attention"]}})"),
                    mentions("'skip'"));
  for (const std::string key : {"dsa_config", "sparse_config", "loop_config", "swa_layers"})
    CHECK_THROWS_WITH(read_type("qwen3", fmt::format(R"("{}": [1])", key)), mentions(key));
  CHECK_THROWS_WITH(read_type("gpt2", R"("num_key_value_heads": 2)"), mentions("its own code"));
  CHECK_NOTHROW(
      read_type("llama", R"("head_dim": 128, "v_head_dim": 128, "trained_by": "someone")"));
}

TEST_CASE("another spelling of a size matters only where it contradicts the usual one") {
  for (const char* member :
       {R"("kv_channels": 64)", R"("num_query_groups": 4)", R"("sliding_window_size": -1)"})
    CHECK(read_unknown(std::string(", ") + member).layers == read_unknown().layers);
  for (const std::string key :
       {"kv_channels", "num_query_groups", "sliding_window_size", "Head_Dim"})
    CHECK_THROWS_WITH(read_type("llama", fmt::format(R"("{}": 8)", key)), mentions(key));
  CHECK(read_type("nemotron", R"("kv_channels": 96)").layers[0].attention->key_dim == 96);
}

TEST_CASE("a dense type with experts is refused") {
  CHECK_THROWS_WITH(read_type("llama", R"("num_local_experts": 8)"),
                    mentions("'num_local_experts'"));
  CHECK_NOTHROW(read_type("hunyuan_v1_dense", R"("num_experts": 1)"));
}

TEST_CASE("transformers' defaults do not stand in for those of a model's own code") {
  CHECK_THROWS_WITH(read_type("deepseek_vl_v2", R"("language_config": {"hidden_size": 2560,
    "num_attention_heads": 32, "auto_map": {"AutoConfig": "x.Y"}})"),
                    mentions("leaves num_hidden_layers to the model's own code"));
}

TEST_CASE("--as reads a file as the chosen family") {
  const Model model = read_unknown(R"(, "sliding_window": 8, "use_cla": true)", "Gemma2");
  CHECK(layer_letters(model) == "SF");
  CHECK(model.family == "gemma2");
  CHECK_THAT(join(model.notes),
             mentions("Ignored: 'use_cla'") && mentions("omits num_key_value_heads, head_dim"));
  CHECK(layer_letters(read_config(
            R"("text_config": {"model_type": "novel", "num_hidden_layers": 2})", "gemma2")) ==
        "SF");
  CHECK_THROWS_WITH(read_config(R"("dim": 512, "n_layers": 4)", "mistral"),
                    mentions("lacks num_hidden_layers, hidden_size"));
  CHECK_THROWS_WITH(read_unknown("", "lama"), mentions("did you mean 'llama'"));
}

TEST_CASE("defaults that stand in for a whole file's shape are named") {
  CHECK_THAT(join(read_type("llama", R"("hidden_size": 1024)").notes),
             mentions("omits num_hidden_layers, num_attention_heads"));
}

TEST_CASE("what is not a decoder is refused") {
  CHECK_THROWS_WITH(read_type("bert"), mentions("encoder, which keeps no cache"));
  for (const char* member :
       {R"("draft_vocab_size": 32000)", R"("architectures": ["DFlashDraftModel"])",
        R"("architectures": ["Qwen3DSparkModel"])",
        R"("architectures": ["EagleLlamaForCausalLM"])"})
    CHECK_THROWS_WITH(read_type("qwen3", member), mentions("only drafts tokens"));
  CHECK_NOTHROW(read_type("eagle_2_5_vl", R"("text_config": {"model_type": "qwen2"},
    "architectures": ["Eagle2_5_VLForConditionalGeneration"])"));
  CHECK_THROWS_WITH(read_type("lfm2", R"("architectures": ["Lfm2BidirectionalModel"])"),
                    mentions("encoder, which keeps no cache"));
  CHECK_THROWS_WITH(read_type("t5"), mentions("encoder-decoder"));
  CHECK_THROWS_WITH(read_type("blip-2", R"("text_config": {"is_encoder_decoder": true})"),
                    mentions("encoder-decoder"));
  CHECK_THROWS_WITH(read_type("gemma3_text", R"("use_bidirectional_attention": true)"),
                    mentions("bidirectional"));
  CHECK_THROWS_WITH(read_config(R"("peft_type": "LORA", "base_model_name_or_path": "org/base")"),
                    mentions("adapter") && mentions("'org/base'"));
}

TEST_CASE("broken JSON is refused with its cause") {
  CHECK_THROWS_WITH(read_json(" \n"), mentions("empty"));
  CHECK_THROWS_WITH(read_json(R"({"model_type": "lla)"),
                    mentions("not valid JSON") && mentions("line 1"));
  for (const char* text : {"[1]", "[{}]", "<!DOCTYPE html>", "PK\x03\x04"})
    CHECK_THROWS_WITH(read_json(text), mentions("one JSON object"));
  CHECK_THROWS_WITH(read_json("{\"a\": " + std::string(100'000, '[')),
                    mentions("nested more than 64"));
  CHECK_THROWS_WITH(read_type("llama", R"("head_dim": 64, "head_dim": 128)"),
                    mentions("'head_dim' appears twice"));
  CHECK_NOTHROW(
      read_type("llama", R"("head_dim": 64, "head_dim": 64, "note": "\"NaN", "limit": -Infinity)"));
}

TEST_CASE("an impossible number is refused by its key") {
  for (const char* key : {"num_hidden_layers", "hidden_size", "num_attention_heads",
                          "num_key_value_heads", "head_dim", "sliding_window", "vocab_size"}) {
    for (const char* value : {"0", "-4", "1.5", "NaN", "1e300", "\"8\"", "true", "[8]", "{}"}) {
      INFO(key << ": " << value);
      CHECK_THROWS_WITH(read_type("mistral", fmt::format(R"("{}": {})", key, value)),
                        mentions(key));
    }
  }
  CHECK_THROWS_WITH(read_type("jamba", R"("mamba_d_state": 0)"), mentions("'mamba_d_state' is 0"));
  CHECK_THROWS_WITH(read_type("llama", R"("num_key_value_heads": 5)"),
                    mentions("32 query heads cannot share 5 KV heads"));
  CHECK_THROWS_WITH(read_type("llama", R"("num_attention_heads": 48)"),
                    mentions("'hidden_size' (4096) is not a multiple"));
  CHECK_THROWS_WITH(read_type("gemma2", R"("layer_types": ["full_attention"])"),
                    mentions("a list of 26"));
  CHECK_THROWS_WITH(read_type("qwen2", R"("use_sliding_window": "false")"),
                    mentions("without quotes"));
}

TEST_CASE("any value under any key that a family reads gives a model or an input error") {
  constexpr std::array kValues{"0",    "-1",    "3",    "0.5", "2147483648", "1e308", "null",
                               "true", "\"x\"", "\"\"", "[]",  "[1]",        "[[]]",  "{\"a\": 1}"};
  std::mt19937 random(4);
  const auto pick = [&](const auto& items) {
    return *std::next(items.begin(), static_cast<long>(random() % items.size()));
  };
  int refused = 0;
  for (const std::string& name : family_names()) {
    const Family family = find_family(name).value();
    for (int round = 0; round < 3 && family.is_decoder() && !family.defaults.empty(); ++round) {
      const std::string member =
          fmt::format(R"("{}": {})", pick(family.defaults).first, pick(kValues));
      INFO(name << ": " << member);
      try {
        const Model model = read_type(name, member);
        CHECK(cache_at(model, 1).bytes() > 0);
      } catch (const InputError&) {
        ++refused;
      }
    }
  }
  CHECK(refused > 100);
}

TEST_CASE("each model preset names its source, and no Hub id is claimed twice") {
  std::vector<std::string> ids;
  int presets = 0;
  for (const EmbeddedPreset& preset : embedded_presets()) {
    if (preset.folder != "models") continue;
    const Model model = read_model_preset(parse_yaml(preset.text, std::string(preset.name)));
    CHECK(model.name == preset.name);
    CHECK_THAT(model.source, mentions(model.hub_ids.at(0)));
    for (const std::string& id : model.hub_ids) {
      CHECK(std::ranges::count(ids, lower_case(id)) == 0);
      ids.push_back(lower_case(id));
    }
    ++presets;
  }
  CHECK(presets >= 60);
}

}  // namespace
}  // namespace kvplan

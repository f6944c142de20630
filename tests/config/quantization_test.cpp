#include <regex.h>

#include <array>
#include <random>

#include "config/read_config.h"
#include "core/text.h"
#include "sources/config/module_set.h"
#include "sources/config/name_pattern.h"

namespace kvplan {
namespace {

// Two layers, of which the first is dense and the second has experts.
constexpr std::string_view kSmallMoe =
    R"("model_type": "glm4_moe", "num_hidden_layers": 2, "head_dim": 128)";

Model quantised(const std::string& settings) {
  return read_config(fmt::format(R"({}, "quantization_config": {{{}}})", kSmallMoe, settings));
}

WeightFormat format_of(const std::string& settings) { return quantised(settings).weight_format; }

TEST_CASE("Qwen2.5-7B in GPTQ-Int8 still caches 16 bits") {
  const Model model =
      read_type("qwen2", R"("hidden_size": 3584, "num_hidden_layers": 28, "num_attention_heads": 28,
    "num_key_value_heads": 4, "torch_dtype": "float16", "quantization_config": {"quant_method": "gptq", "bits": 8, "group_size": 128})");
  CHECK(first_token_bytes(model) == 57'344);
  CHECK(model.weight_format.name == "gptq");
}

TEST_CASE("an FP8 checkpoint may store its experts in MXFP4") {
  for (const char* member : {R"("store_dtype": "mxfp4")", R"("expert_dtype": "fp4")"}) {
    const WeightFormat format = format_of(fmt::format(R"("quant_method": "fp8", {})", member));
    CHECK(format.expert_bits == 4.25);
    CHECK(format.mixer_bits == 8);
  }
}

TEST_CASE("MLX's float formats have a one-byte scale and no offset") {
  CHECK(format_of(R"("bits": 4, "group_size": 32, "mode": "mxfp4")").mlp_bits == 4.25);
  CHECK(format_of(R"("bits": 4, "group_size": 16, "mode": "nvfp4")").mlp_bits == 4.5);
  CHECK(format_of(R"("bits": 4, "group_size": 32, "mode": "affine")").mlp_bits == 5);
}

TEST_CASE("AutoRound and MLX may give a module bits of its own") {
  const WeightFormat auto_round = format_of(R"("quant_method": "auto-round", "bits": 4,
    "group_size": 128, "extra_config": {".*self_attn.*": {"bits": 16},
    "model.layers.0.mlp": {"bits": 8}, "model.layers.1.mlp.shared_experts": {"bits": 8}})");
  CHECK(auto_round.mixer_bits == 16);
  CHECK(auto_round.mlp_bits == 8 + 24.0 / 128);
  CHECK(auto_round.expert_bits == 4 + 20.0 / 128);

  const WeightFormat mlx = format_of(R"("bits": 4, "group_size": 64, "lm_head": {"bits": 8},
    "model.layers.1.mlp.switch_mlp.down_proj": {"bits": 6, "group_size": 32})");
  CHECK(mlx.head_bits == 8.5);
  CHECK(mlx.embedding_bits == 4.5);
  CHECK(mlx.expert_bits == Approx((4.5 + 4.5 + 7) / 3));
}

TEST_CASE("listed modules are found under other names, or the answer says so") {
  const auto listing = [](const char* module) {
    return quantised(
        fmt::format(R"("quantized_layers": {{"{}": {{"quant_algo": "NVFP4"}}}})", module));
  };
  for (const char* module : {"layers.1.experts", "model.layers.1.moe"})
    CHECK(listing(module).weight_format.expert_bits == 4.5);
  CHECK_THAT(join(listing("blocks.1.novel").notes), mentions("found none of the modules"));
}

TEST_CASE("a float32 config is served in 16 bits") {
  const Model model = read_type("gpt2", R"("torch_dtype": "float32")");
  CHECK(weights_bytes(model) == Count{2} * 124'439'808);
  CHECK(first_token_bytes(model) == Count{2} * 12 * 768 * 2);
}

TEST_CASE("estimates come near published checkpoints") {
  const Model awq =
      read_type("qwen3", R"("hidden_size": 5120, "num_hidden_layers": 64, "num_attention_heads": 64,
    "num_key_value_heads": 8, "intermediate_size": 25600, "quantization_config": {"quant_method": "awq", "bits": 4, "group_size": 128})");
  CHECK(weights_bytes(awq) == Approx(19'327'352'832).epsilon(0.002));
  const Model gpt_oss = read_type("gpt_oss", R"("quantization_config": {"quant_method": "mxfp4"})");
  CHECK(weights_bytes(gpt_oss) == Approx(65'248'815'744).epsilon(0.002));
}

TEST_CASE("each format's scales are counted") {
  const auto group = [](const std::string& weights) {
    return fmt::format(
        R"("quant_method": "compressed-tensors", "config_groups": {{"g": {{"targets": ["Linear"], "weights": {{{}}}}}}})",
        weights);
  };
  const auto [settings, name, bits] = GENERATE_REF(table<std::string, std::string, double>({
      {R"("quant_method": "fp8", "weight_block_size": [128, 128])", "fp8", 8 + 32.0 / 128 / 128},
      {R"("quant_method": "awq", "bits": 4, "group_size": 128)", "awq", 4 + 20.0 / 128},
      {R"("quant_method": "gptq", "bits": 4, "group_size": -1)", "gptq", 4},
      {R"("quant_method": "modelopt", "quant_algo": "NVFP4")", "nvfp4", 4.5},
      {R"("quant_method": "bitsandbytes", "load_in_4bit": true)", "bnb-4bit", 4.5},
      {R"("quant_method": "bitsandbytes", "load_in_8bit": true)", "bnb-int8", 8},
      {group(R"("num_bits": 4, "type": "int", "group_size": 32, "symmetric": true)"), "int4", 4.5},
      {group(R"("num_bits": 4, "type": "float", "group_size": 32)"), "mxfp4", 4.25},
      {group(R"("num_bits": 8, "type": "float", "group_size": null)"), "fp8", 8},
  }));
  const WeightFormat format = format_of(settings);
  CHECK(format.name == name);
  CHECK(format.mixer_bits == Approx(bits));
  CHECK(format.expert_bits == Approx(bits));
  CHECK(format.head_bits == 16);
  CHECK(format.embedding_bits == 16);
}

TEST_CASE("listed modules stay in 16 bits") {
  const auto sparing = [](const std::string& patterns) {
    return format_of(R"("quant_method": "fp8", "ignore": [)" + patterns + "]");
  };
  CHECK(sparing(R"("re:.*self_attn.*")").mixer_bits == 16);
  CHECK(sparing(R"("re:.*self_attn.*")").mlp_bits == 8);
  CHECK(sparing(R"("model.layers.0.self_attn*")").mixer_bits == 12);
  CHECK(sparing(R"("model.layers.*.mlp.experts")").expert_bits == 16);
  CHECK(sparing(R"("mlp.gate", "visual.blocks.0.attn.qkv", "lm_head")") == sparing(""));
}

TEST_CASE("mixed precision follows the listed layers") {
  const WeightFormat format = format_of(
      R"("quant_method": "modelopt", "quant_algo": "MIXED_PRECISION", "quantized_layers": {
    "model.layers.1.mlp.experts": {"quant_algo": "NVFP4"}, "model.layers.1.self_attn": {"quant_algo": "FP8"}, "lm_head": {"quant_algo": "FP8"}})");
  CHECK(format == WeightFormat{"nvfp4", 12, 16, 4.5, 16, 8, 16, 16});
}

TEST_CASE("patterns match whatever a family calls its modules") {
  const std::string query = "model.layers.12.self_attn.q_proj";
  for (const char* pattern :
       {"q_proj", "*.attn.*", "model.language_model.layers.12.*", "backbone.layers.12.mixer.q_proj",
        R"(re:.*layers\.\d+\.self_attn\.(?:q|k)_proj$)",
        R"(re:language_model\.model\.layers\.1[0-5]\..*)"})
    CHECK(ModuleSet({pattern}).contains(query));
  for (const char* pattern : {"proj", "model.layers.1.*", "vision_tower.layers.12.self_attn.q_proj",
                              "re:self_attn.*", "", "*"})
    CHECK_FALSE(ModuleSet({pattern}).contains(query));
}

TEST_CASE("the name matcher agrees with POSIX's on random patterns") {
  constexpr std::array kPieces{"a",     "b",    "\\.", ".",        "a*",    "b+",     ".*",
                               "[a.]+", "[^a]", "a?",  "(a|b\\.)", "(ab)?", "[a-b]*", "(a|$)"};
  std::mt19937 random(4);
  for (int round = 0; round < 400; ++round) {
    std::string pattern = "^";
    std::string name;
    for (auto left = random() % 5; left > 0; --left) pattern += kPieces[random() % kPieces.size()];
    if (round % 2 == 0) pattern += '$';
    for (auto left = random() % 7; left > 0; --left) name += "aab."[random() % 4];
    regex_t posix;
    REQUIRE(regcomp(&posix, pattern.c_str(), REG_EXTENDED | REG_NOSUB) == 0);
    const bool expected = regexec(&posix, name.c_str(), 0, nullptr, 0) == 0;
    regfree(&posix);
    INFO(pattern << " on " << name);
    CHECK(NameMatcher(name).matches(pattern) == expected);
  }
  for (const char* pattern : {"(a*)*", "a{2}", "(?!a)", "(a", "a)", "[a", "\\1", "a\\"})
    CHECK_FALSE(NameMatcher("a").matches(pattern).has_value());
}

TEST_CASE("a declared cache type is honoured") {
  CHECK_FALSE(quantised(R"("quant_method": "fp8", "kv_cache_scheme": null)").cache_dtype);
  CHECK(quantised(R"("quant_method": "fp8", "kv_cache_scheme": {"num_bits": 8, "type": "float"})")
            .cache_dtype == "fp8");

  const Model model = model_from_config(
      {fmt::format("{{{}}}", kSmallMoe),
       R"({"quantization": {"quant_algo": "NVFP4", "kv_cache_quant_algo": "FP8", "exclude_modules": ["*self_attn*"]}})"},
      std::nullopt);
  CHECK(first_token_bytes(model) == Count{2} * 2 * 8 * 128);
  CHECK(model.weight_format == WeightFormat{"nvfp4", 16, 4.5, 4.5, 16, 16, 16, 16});
}

TEST_CASE("what cannot be followed is said") {
  CHECK_THAT(join(quantised(R"("quant_method": "novel")").notes),
             mentions("'novel'; give their size with --weights"));
  CHECK_THAT(join(quantised(R"j("quant_method": "fp8", "ignore": ["re:(?!mlp)"])j").notes),
             mentions("cannot tell which modules"));
  CHECK_THROWS_WITH(quantised(R"("quant_method": "awq", "bits": 0)"), mentions("'bits' is 0"));
}

}  // namespace
}  // namespace kvplan

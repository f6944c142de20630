// Published models that transformers cannot build from their files. Caches are worked out from the
// engines' source, and parameter counts are the publishers'.

#include "config/read_config.h"
#include "core/text.h"

namespace kvplan {
namespace {

constexpr const char* kLatent =
    R"(, "kv_lora_rank": 512, "qk_nope_head_dim": 128, "qk_rope_head_dim": 64, "v_head_dim": 128)";

TEST_CASE("Grok 2 calls itself git, and is read by its class") {
  const std::string shape = R"("hidden_size": 8192, "num_hidden_layers": 64, "head_dim": 128,
    "num_attention_heads": 64, "num_key_value_heads": 8, "vocab_size": 131072, "residual_moe": true,
    "intermediate_size": 32768, "moe_intermediate_size": 16384, "num_local_experts": 8,
    "num_experts_per_tok": 2, "sliding_window_size": -1)";
  const Model model = read_type("git", shape + R"(, "architectures": ["Grok1ForCausalLM"])");
  CHECK(first_token_bytes(model) == Count{64} * 2 * 8 * 128 * 2);
  CHECK(total_parameters(model) == Approx(270e9).epsilon(0.005));
  CHECK_THROWS_AS(read_type("git", shape), InputError);
}

TEST_CASE("LongCat has no model type") {
  const Model model = read_config(R"("architectures": ["LongcatFlashNgramForCausalLM"],
    "hidden_size": 3072, "num_layers": 14, "num_attention_heads": 32, "q_lora_rank": 1536,
    "ffn_hidden_size": 6144, "expert_ffn_hidden_size": 1024, "n_routed_experts": 256,
    "vocab_size": 131072, "ngram_vocab_size_ratio": 78)" +
                                  std::string(kLatent));
  CHECK(first_token_bytes(model) == Count{2} * 14 * 576 * 2);
  CHECK(total_parameters(model) == Approx(69.07e9).epsilon(0.01));
}

TEST_CASE("Ling 3.0 shares its model type with Ling 2.5, and not its recurrent layers") {
  const auto ling = [](int layers) {
    return read_type("bailing_hybrid", fmt::format(R"("architectures": ["BailingMoeV3ForCausalLM"],
      "hidden_size": 2560, "num_hidden_layers": {}, "num_attention_heads": 32, "head_dim": 128,
      "layer_group_size": 6, "short_conv_kernel_size": 4, "intermediate_size": 6144,
      "moe_intermediate_size": 768, "num_experts": 512, "num_experts_per_tok": 8,
      "vocab_size": 157184{})",
                                                   layers, kLatent));
  };
  CHECK(first_token_bytes(ling(42)) == Count{7} * 576 * 2);
  CHECK(cache_at(ling(42), 1).state_elements == Count{35} * 32 * 128 * (128 + 3 * 3));
  CHECK(layer_letters(ling(8)) == "RRRRRFFF");
}

TEST_CASE("Mistral's params.json is read as vLLM reads it") {
  const Model large = read_config(R"("dim": 7168, "n_layers": 61, "n_heads": 128, "n_kv_heads": 128,
    "head_dim": 192, "hidden_dim": 16384, "q_lora_rank": 1536, "vocab_size": 131072,
    "max_position_embeddings": 294912, "yarn": {"factor": 36},
    "quantization": {"qformat_weight": "fp8_e4m3"},
    "vision_encoder": {"hidden_size": 1664, "intermediate_size": 8192, "num_hidden_layers": 48},
    "moe": {"expert_hidden_dim": 4096, "first_k_dense_replace": 3, "num_experts": 128,
            "num_experts_per_tok": 4, "num_shared_experts": 1})" +
                                  std::string(kLatent));
  CHECK(first_token_bytes(large) == Count{61} * 576 * 2);
  CHECK(total_parameters(large) == Approx(675e9).epsilon(0.005));
  CHECK(large.max_context == 294'912);
  CHECK(large.weight_format.name == "fp8");

  const std::string small = R"("dim": 256, "n_layers": 6, "n_heads": 4, "n_kv_heads": 2,
    "hidden_dim": 512, "vocab_size": 100)";
  CHECK(layer_letters(read_config(small)) == "FFFFFF");
  CHECK(layer_letters(read_config(small + R"(, "sliding_window": 8)")) == "SSSSSS");
  CHECK(layer_letters(read_config(small + R"(, "sliding_window": [null, 8, 8])")) == "FSSFSS");
  CHECK_THROWS_WITH(read_config(small + R"(, "novel": {"topk": 8})"), mentions("'novel'"));
}

TEST_CASE("Mistral Large 4 lists its shared latents and indexers as text") {
  const auto mistral = [](const std::string& dsa) {
    return read_config(fmt::format(R"("dim": 256, "n_layers": 4, "n_heads": 4, "hidden_dim": 512,
      "vocab_size": 100, "nope": "rope,nope", "kv_sharing": {{"source_layers_str": "0,1,2,1"}},
      "dsa": {{"topk": 8, "n_heads": 2, "head_dim": 128{}}}{})",
                                   dsa, kLatent));
  };
  CHECK(layer_letters(mistral("")) == "FFF=");
  CHECK(first_token_bytes(mistral("")) == 3 * 576 * 2 + 4 * 132);
  CHECK(first_token_bytes(mistral(R"(, "sharing": "full,shared", "fp8_kv_cache": true)")) ==
        3 * 656 + 2 * 132);
  CHECK_THROWS_WITH(mistral(R"(, "sharing": 2)"), mentions("between commas"));
}

TEST_CASE("types with their own code keep what their engines keep") {
  const auto token_bytes = [](const char* type, const std::string& members) {
    return first_token_bytes(read_type(type, R"("hidden_size": 1024, "num_hidden_layers": 2,
      "num_attention_heads": 16, "intermediate_size": 512, "vocab_size": 100)" +
                                                 members));
  };
  CHECK(token_bytes("nanbeige", R"(, "num_loops": 3, "num_key_value_heads": 4)") ==
        Count{3} * 2 * 2 * 4 * 64 * 2);
  CHECK(token_bytes("sarvam_mla", std::string(R"(, "head_dim": 576)") + kLatent) ==
        Count{2} * 576 * 2);
  CHECK(token_bytes("hy_v4", std::string(R"(, "use_mla": true)") + kLatent) ==
        Count{2} * (576 * 2 + 132));
  CHECK(token_bytes("RefinedWeb", R"(, "n_head_kv": 8)") == Count{2} * 2 * 8 * 64 * 2);
  CHECK(token_bytes("RefinedWebModel", R"(, "multi_query": true)") == Count{2} * 2 * 64 * 2);
  CHECK(token_bytes("step3_text", R"(, "num_attention_groups": 1, "head_dim": 256,
    "share_q_dim": 128, "moe_layers_enum": "1", "moe_num_experts": 4, "moe_top_k": 1,
    "moe_intermediate_size": 64)") == Count{2} * 2 * 256 * 2);
  CHECK(token_bytes("ernie4_5_moe_vl", R"(, "num_key_value_heads": 4, "moe_num_experts": [8, 8],
    "moe_layer_start_index": [1, 1])") == Count{2} * 2 * 4 * 64 * 2);
}

TEST_CASE("Kimi K3.1 keeps an indexer key in the layers that dsa_config lists") {
  const auto kimi = [](const std::string& members) {
    return read_type("kimi_k31", fmt::format(R"("text_config": {{"model_type": "kimi_linear",
      "num_hidden_layers": 4, "linear_attn_config": {{"kda_layers": [1, 3]}}, {}}})",
                                             members));
  };
  const Model model = kimi(R"("dsa_config": {"dsa_layers": [4], "index_head_dim": 128})");
  CHECK(first_token_bytes(model) == 2 * 576 * 2 + 132);
  CHECK(model.layers[3].attention->selected_tokens == 2048);
  CHECK(first_token_bytes(kimi(R"("dsa_config": {"layers": [2, 4]})")) ==
        Count{2} * (576 * 2 + 68));
  CHECK_THROWS_WITH(kimi(R"("index_head_dim": 128)"), mentions("dsa_config"));
}

TEST_CASE("EXAONE's experts may give each layer a window of its own") {
  const Model model = read_type("exaone_moe", R"("num_hidden_layers": 3, "sliding_window": 128,
    "layer_types": ["sliding_attention", "sliding_attention", "full_attention"],
    "sliding_windows": [4096, 128, 0])");
  CHECK(cache_at(model, 8192).kv_elements == Count{2} * 4096 * (4096 + 128 + 8192));
}

TEST_CASE("an encoder beside the language model's keys is counted, or named as left out") {
  const Model glm = read_type("chatglm", R"("hidden_size": 4096, "num_layers": 40,
    "num_attention_heads": 32, "multi_query_attention": true, "multi_query_group_num": 2,
    "ffn_hidden_size": 13696, "padded_vocab_size": 151552,
    "vision_config": {"hidden_size": 1792, "num_hidden_layers": 63, "intermediate_size": 15360})");
  CHECK(total_parameters(glm) == Approx(13.9e9).epsilon(0.005));
  const Model qwen = read_type("qwen", R"("hidden_size": 4096, "num_hidden_layers": 32,
    "num_attention_heads": 32, "intermediate_size": 22016, "vocab_size": 151936,
    "visual": {"width": 1664, "layers": 48, "mlp_ratio": 4.9231})");
  CHECK(total_parameters(qwen) == Approx(9.6e9).epsilon(0.01));
  CHECK_THAT(join(read_type("phi3", R"("vision_encoder_config": {"depth": 2})").notes),
             mentions("leave out the encoder in 'vision_encoder_config'"));
}

}  // namespace
}  // namespace kvplan

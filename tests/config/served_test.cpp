// Types that only the engines define. Layers and caches are worked out from their source, and
// parameter counts are the publishers'.

#include "config/read_config.h"
#include "core/text.h"

namespace kvplan {
namespace {

constexpr const char* kServedLatent =
    R"(, "kv_lora_rank": 512, "qk_nope_head_dim": 128, "qk_rope_head_dim": 64, "v_head_dim": 128)";

Model read_served(const std::string& type, const std::string& members = "") {
  return read_type(type, R"("hidden_size": 1024, "num_hidden_layers": 8, "vocab_size": 100,
    "num_attention_heads": 16, "intermediate_size": 512)" +
                             members);
}

std::string served_letters(const std::string& type, const std::string& members = "") {
  return layer_letters(read_served(type, members));
}

TEST_CASE("each served type has its engine's pattern of layers") {
  CHECK(served_letters("beam") == "SSSSSSSS");
  CHECK(served_letters("flint") == "FFFFFFFF");
  CHECK(served_letters("ricursive") == "SSSSFSSS");
  CHECK(served_letters("spark2_5") == "SSSFSSSF");
  CHECK(served_letters("plamo3") == "SSSSSSSF");
  CHECK(served_letters("lfm3") == "RRFRSRFR");
  CHECK(served_letters("dory") == "S-S-S-F-");
  CHECK(served_letters("iquest_q1", R"(, "dense_intermediate_size": 64, "num_experts": 4,
    "num_experts_per_tok": 2)") == "FFSSSFFF");
  CHECK(served_letters("gigachat3_5", std::string(R"(, "full_attention_layers": [3, 7])") +
                                          kServedLatent) == "RRRFRRRF");
  CHECK_THROWS_WITH(read_served("muse_spark_text"), mentions("layer_types"));
}

TEST_CASE("each served type has its engine's cache") {
  const auto token_bytes = [](const std::string& type, const std::string& members = "") {
    return first_token_bytes(read_served(type, members));
  };
  CHECK(token_bytes("minicpm5_moe") == Count{8} * 2 * 2 * 128 * 2);
  CHECK(token_bytes("molmo3_text") == Count{8} * 2 * 8 * 128 * 2);
  CHECK(token_bytes("step1") == Count{8} * 2 * 64 * 2);
  CHECK(token_bytes("xing4_0", kServedLatent) == Count{8} * 576 * 2);
  CHECK(token_bytes("pangu_ultra_moe", kServedLatent) == Count{8} * 576 * 2);
  CHECK(token_bytes("dory", R"(, "n_input_layers": 2, "n_recurrent_loops": 3)") ==
        Count{1 + 3 * 3} * 2 * 4 * 256 * 2);
  CHECK(token_bytes("gigachat4", std::string(R"(, "full_attention_layers": [7], "index_topk": 64,
    "index_head_dim": 128, "index_n_heads": 4, "q_lora_rank": 64)") +
                                     kServedLatent) == Count{576} * 2 + 132);
  CHECK(cache_at(read_served("lfm3"), 1).state_elements == Count{5} * 1024 * 6);
  CHECK_THAT(join(read_served("sdar", R"(, "num_key_value_heads": 8)").notes),
             mentions("by diffusion"));
}

TEST_CASE("a class names the family where the type is missing or another's") {
  const auto by_class = [](const char* name, const std::string& members) {
    return read_config(fmt::format(R"("architectures": ["{}ForCausalLM"], "hidden_size": 1024,
      "num_hidden_layers": 2, "num_attention_heads": 8, "num_key_value_heads": 1, "head_dim": 128,
      "intermediate_size": 512, "vocab_size": 100{})",
                                   name, members));
  };
  CHECK(first_token_bytes(by_class("MiniCPM3", kServedLatent)) == Count{2} * 576 * 2);
  CHECK(cache_at(by_class("DomynEdge", R"(, "window_sizes": [[63, 0], [-1, 0]])"), 1000)
            .kv_elements == Count{256} * (64 + 1000));
  CHECK(cache_at(by_class("Rnj1", R"(, "model_type": "gemma3_text", "sliding_window": 64,
    "layer_types": ["chunked_attention", "full_attention"])"),
                 1000)
            .kv_elements == Count{256} * (64 + 1000));
  CHECK(cache_at(by_class("AliceAI", R"(, "layer_types": ["linear_attention", "full_attention"],
    "linear_num_key_heads": 4, "linear_num_value_heads": 4, "linear_key_head_dim": 64,
    "linear_value_head_dim": 64, "linear_conv_kernel_dim": 4)"),
                 1)
            .state_elements == Count{4} * 64 * (64 + 3 * 3));
}

TEST_CASE("Solar Open 2 attends in every fourth layer, from the first") {
  const Model model = read_type("solar_open2", R"("hidden_size": 4096, "num_hidden_layers": 48,
    "num_attention_heads": 64, "num_key_value_heads": 8, "head_dim": 128, "use_gqa_gate": true,
    "gqa_layers": [0, 4, 8, 12, 16, 20, 24, 28, 32, 36, 40, 44], "vocab_size": 196608,
    "linear_attn_config": {"head_dim": 128, "num_heads": 64, "short_conv_kernel_size": 4},
    "n_routed_experts": 320, "n_shared_experts": 1, "num_experts_per_tok": 8,
    "moe_intermediate_size": 1280)");
  CHECK(first_token_bytes(model) == Count{12} * 2 * 8 * 128 * 2);
  CHECK(cache_at(model, 1).state_elements == Count{36} * 64 * 128 * (128 + 3 * 3));
  CHECK(total_parameters(model) == Approx(250'287'810'304).epsilon(1e-5));
}

TEST_CASE("Nemotron Puzzle's blocks have sizes of their own") {
  const Model model = read_type("nemotron_h_puzzle", R"("hidden_size": 1024,
    "num_attention_heads": 8, "n_routed_experts": 16, "block_configs": [
    {"block_type": "mamba"}, {"block_type": "attention"},
    {"block_type": "attention", "sliding_window": 64},
    {"block_type": "moe", "moe_intermediate_size": 32},
    {"block_type": "moe", "moe_intermediate_size": 64, "n_routed_experts": 4}])");
  CHECK(layer_letters(model) == "RFS--");
  CHECK(model.layers[3].parameters.experts == Count{16} * 2 * 1024 * 32);
  CHECK(model.layers[4].parameters.experts == Count{4} * 2 * 1024 * 64);
}

TEST_CASE("K2 Horizon's values come from experts") {
  const Model model = read_served("k2_horizon", R"(, "num_key_value_heads": 2, "num_experts": 4,
    "num_experts_per_tok": 2, "moe_intermediate_size": 64, "mova_num_experts": 5,
    "mlp_only_layers": [0])");
  CHECK(first_token_bytes(model) == Count{8} * 2 * 2 * 64 * 2);
  CHECK(model.layers[0].parameters.key_value == Count{2} * 128 * 1024);
  CHECK(model.layers[1].parameters.key_value == Count{1 + 5} * 128 * 1024);
}

}  // namespace
}  // namespace kvplan

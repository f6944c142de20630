#include "sources/config/unread_keys.h"

#include <algorithm>
#include <array>
#include <optional>

#include "core/text.h"

namespace kvplan {
namespace {

// clang-format off
constexpr std::array kCacheKeys{
    // Other widths
    "kv_lora_rank", "use_mla", "global_head_dim", "num_global_key_value_heads", "swa_*head*",
    "multi_query", "multi_query_attention", "num_key_value_heads_per_layer", "block_configs",
    "swa_kv_lora_rank", "hybrid_mla_*",
    // Recurrent layers
    "mamba_d_*", "ssm_*", "linear_attn_config", "linear_num_*", "conv_L_cache", "mixer_types", "gdp_*",
    // Entries beside the keys and values
    "index_head_dim", "indexer_head_dim", "sparse_attention_config", "compress_ratios",
    "dsa", "dsa_config", "sparse_config", "compressed_indexer_*",
    // Shared, skipped and repeated layers
    "num_kv_shared_layers", "kv_source_*", "kv_shar*", "kv_reuse*", "key_value_group_size", "use_cla",
    "cross_attention_layers", "add_cross_attention", "total_ut_steps", "num_loops", "loop_num",
    "loop_config", "n_recurrent_loops"};

// These say which layers are of which kind, and so give way to `layer_types`.
constexpr std::array kPatternKeys{
    "attention_chunk_size", "sliding_window_pattern", "interleaved_sliding_window",
    "sliding_window_layers", "global_attn_every_n_layers", "local_layer_ids", "hybrid_*_pattern",
    "layers_block_type", "attn_layer_*", "full_attention_interval", "full_attn_idxs",
    "attn_type_list", "layer_group_size", "gqa_layers", "full_attention_layers", "swa_layers",
    "sliding_windows", "window_sizes"};

// Other spellings of a size. They matter only where they contradict the usual one.
constexpr std::array kHeadSizeKeys{"v_head_dim", "kv_channels", "attention_head_dim", "hidden_size_per_head"};
constexpr std::array kKvHeadKeys{
    "num_kv_heads", "n_kv_heads", "n_head_kv", "kv_n_heads", "num_query_groups", "num_attention_groups",
    "num_multi_query_heads"};
constexpr std::array kWindowKeys{"sliding_window_size", "attention_window_size"};

// In another letter case these would go unread, and a default would stand in.
constexpr std::array kShapeKeys{
    "num_hidden_layers", "hidden_size", "num_attention_heads", "num_key_value_heads", "head_dim",
    "sliding_window", "layer_types"};

constexpr std::array kExpertCountKeys{
    "num_experts", "num_local_experts", "n_routed_experts", "moe_num_experts"};

constexpr std::array kEncoderKeys{"vision*", "visual*", "vit_config", "audio*", "sound*", "speech*"};

constexpr std::array kHarmlessKeys{
    // Bookkeeping and generation
    "_*", "model_type", "architectures", "auto_map", "*_version", "dtype", "torch_dtype", "bf16",
    "fp16", "id2label", "label2id", "*_token", "*_token_id", "*_token_ids", "*_token_index", "tokenizer_*",
    "use_cache", "return_dict", "is_decoder", "output_attentions", "output_hidden_states",
    "max_length", "temperature", "top_k", "top_p", "typical_p", "do_sample", "*_penalty",
    "num_beam*", "num_return_sequences", "num_logits_to_keep", "task_specific_params",
    "use_flash_att*", "attn_implementation", "quantization", "quantization_config",
    "compression_config", "unsloth_*", "transformers.js_config",
    // Training
    "*dropout*", "*_pdrop", "initializer_*", "init_std", "pretraining_tp", "gradient_checkpointing",
    "*_loss_*", "seq_aux",
    // Arithmetic
    "*_eps", "*_epsilon", "*_act", "*activation*", "*_bias", "bias", "*softcap*", "logit*_scal*",
    "attention_multiplier", "embedding_multiplier", "residual_multiplier", "scale_emb*",
    "scale_depth", "scale_attn_*", "query_pre_attn_scalar", "dim_model_base", "mup_*", "clip_qkv",
    "*qk_norm", "*qk_layernorm", "norm_type", "use_rmsnorm", "residual_in_fp32", "*softmax_in_fp32",
    "head_dtype",
    // Positions
    "rope_*", "*_theta", "rotary_*", "partial_rotary_factor", "*max_position_embeddings", "max_seq*",
    "seq_len*", "n_positions", "model_max_length",
    // Experts
    "moe_*", "*expert*", "*router*", "routed_scaling_factor", "n_group", "topk_*", "norm_topk_prob",
    "scor*_func*", "ep_size", "decoder_sparse_step", "mlp_*"};
// clang-format on

// The size that the usual keys give, where `key` is another spelling of one.
std::optional<double> usual_size(const ConfigValue& config, const std::string& key) {
  const double heads = config["num_attention_heads"].number;
  const auto size = [&](const char* usual, double otherwise) {
    return config[usual].truthy() ? config[usual].number : otherwise;
  };
  if (matches_any(kHeadSizeKeys, key))
    return size("head_dim", config["hidden_size"].number / std::max(heads, 1.0));
  if (matches_any(kKvHeadKeys, key)) return size("num_key_value_heads", heads);
  if (matches_any(kWindowKeys, key)) return size("sliding_window", -1);
  return std::nullopt;
}

bool changes_memory(const ConfigValue& config, const Family& family, const std::string& key) {
  if (const std::string lower = lower_case(key); lower != key && matches_any(kShapeKeys, lower))
    return true;
  if (const auto usual = usual_size(config, key)) return config[key].number != *usual;
  if (matches_any(kExpertCountKeys, key))
    return config[key].number > 1 && family.is_decoder() && !family.rules.contains("Experts");
  return matches_any(kCacheKeys, key) ||
         (matches_any(kPatternKeys, key) && !config["layer_types"].truthy());
}

template <typename Suspect>
std::vector<std::string> unread_keys(const ConfigValue& config, const Family& family,
                                     const Suspect& suspect) {
  constexpr std::size_t kMostNamed = 12;
  std::vector<std::string> keys;
  for (const ConfigValue& member : config.items()) {
    if (suspect(member.key) && member.truthy() && !family.reads(member.key))
      keys.push_back(member.key);
    if (keys.size() == kMostNamed) break;
  }
  return keys;
}

}  // namespace

std::vector<std::string> unread_cache_keys(const ConfigValue& config, const Family& family) {
  return unread_keys(config, family,
                     [&](const auto& key) { return changes_memory(config, family, key); });
}

std::vector<std::string> unread_encoder_keys(const ConfigValue& config, const Family& family) {
  if (family.rules.contains("Encoders")) return {};
  return unread_keys(config, family, [&](const auto& key) {
    return config[key].is_object() && matches_any(kEncoderKeys, key);
  });
}

std::vector<std::string> unexplained_keys(const ConfigValue& config, const Family& family) {
  return unread_keys(config, family, [&](const auto& key) {
    return changes_memory(config, family, key) ||
           !(usual_size(config, key) || matches_any(kHarmlessKeys, key));
  });
}

}  // namespace kvplan

#include <algorithm>

#include "core/cache.h"
#include "core/text.h"

#include "engines/engine.h"

#include "engines/vllm/flags.h"

namespace kvplan {
namespace {

// "bf16", "fp16" or "fp32". vLLM's `auto` narrows a 32-bit checkpoint.
std::string activation_type(const Query& query, VllmFlags& flags, VllmSettings& settings) {
  const std::string asked =
      flags.keep_choice({"--dtype"}, {"auto", "half", "float16", "bfloat16", "float", "float32"});
  const bool has_bf16 = query.gpu.compute_capability.value_or(80) >= 80;
  if (asked == "auto")
    return has_bf16 && query.model->weight_format.name != "fp16" ? "bf16" : "fp16";
  if (asked == "half" || asked == "float16") return "fp16";
  if (asked == "float" || asked == "float32") return "fp32";
  if (!has_bf16)
    settings.card_refusal = fmt::format("{} has no bfloat16; use --dtype float16", query.gpu.title);
  return "bf16";
}

bool is_sparse_latent(const Layer& layer) {
  return layer.attention && layer.attention->latent && !layer.side_caches.empty();
}

bool is_compressed(const Layer& layer) {
  return std::ranges::count(layer.side_caches, SideCache::Kind::compressed, &SideCache::kind) > 0;
}

bool is_unquantized(const CacheDtype& dtype) {
  return dtype.key.block_bits >= 16 * dtype.key.block_elements;
}

std::optional<CacheDtype> flagged_cache_type(VllmFlags& flags) {
  const std::string name =
      vllm_choice("--kv-cache-dtype", flags.text({"--kv-cache-dtype"}),
                  {"auto", "float16", "bfloat16", "fp8", "fp8_e4m3", "fp8_e5m2", "fp8_ds_mla",
                   "nvfp4", "fp8_per_token_head", "int8_per_token_head", "int4_per_token_head"});
  return name == "auto" ? std::nullopt : std::optional(parse_cache_dtype(name));
}

// Sparse kernels read only DeepSeek's packed record, whatever FP8 was asked for.
CacheDtype stored_cache_type(const Query& query, const CacheDtype& dtype, bool asked) {
  const auto& layers = query.model->layers;
  const int major = query.gpu.compute_capability.value_or(90) / 10;
  const bool fp8 = dtype.name == "fp8";
  const bool packed = std::ranges::any_of(layers, is_compressed)
                          ? fp8 || !asked
                          : std::ranges::any_of(layers, is_sparse_latent) && !query.gpu.amd &&
                                ((fp8 && major != 10) || (major == 12 && !asked));
  return packed ? parse_cache_dtype("fp8_ds_mla") : dtype;
}

std::optional<std::string> cache_type_refusal(const Query& query, const Model& model,
                                              const CacheDtype& dtype) {
  const bool latent = has_latent(model);
  const bool sparse = latent && has_side_caches(model);
  const bool fp8 = dtype.name.starts_with("fp8");
  if (latent && !fp8 && !is_unquantized(dtype))
    return fmt::format("its MLA kernels cannot read a {} cache; use --kv-dtype fp8", dtype.name);
  if (dtype.packed_latent && !sparse) return "fp8_ds_mla is for sparse MLA; use --kv-dtype fp8";
  if (dtype.name == "nvfp4" && query.gpu.amd) return "an nvfp4 cache needs an NVIDIA GPU";
  const Count capability = query.gpu.compute_capability.value_or(100);
  if (sparse && capability < 90) return "its sparse MLA kernels need a Hopper or newer GPU";
  Count needed = 0;
  if (fp8) needed = latent ? 89 : query.engine->count("fp8_capability");
  if (dtype.name == "nvfp4") needed = query.engine->count("nvfp4_capability");
  if (capability >= needed) return std::nullopt;
  return fmt::format(
      "this {} cache needs compute capability {:.1f}, and {} has {:.1f}; use a 16-bit cache",
      dtype.name, ratio(needed, 10), query.gpu.title, ratio(capability, 10));
}

}  // namespace

void read_vllm_precision(const Query& query, VllmFlags& flags, VllmSettings& settings) {
  const std::string activations = activation_type(query, flags, settings);
  settings.element_bytes = activations == "fp32" ? 4 : 2;
  read_vllm_weights(query, flags, settings);

  const auto asked =
      agreed(query.kv_dtype, flagged_cache_type(flags), "--kv-dtype", "--kv-cache-dtype");
  const EngineRules& rules = *query.engine;
  const auto declared = rules.flag("declared_cache_type") ? query.model->cache_dtype : std::nullopt;
  settings.cache_type_declared = declared.has_value();
  const CacheDtype dtype = asked ? *asked : parse_cache_dtype(declared.value_or(activations));
  if (dtype.name == "fp32" && activations != "fp32")
    reject("vLLM has an fp32 cache only with fp32 weights; add --engine-args \"--dtype float32\"");
  const bool plain = dtype.name == "bf16" || dtype.name == "fp16" || dtype.name == "fp32";
  if (!plain && !rules.lists("cache_types", dtype.name))
    reject("vLLM {} has no {} cache; use bf16, fp16, {}, or --engine ideal for a what-if",
           rules.version, dtype.name, join(rules.list("cache_types")));
  settings.dtype = stored_cache_type(query, dtype, asked.has_value());
  if (const Count least = rules.count("least_capability");
      query.gpu.compute_capability.value_or(100) < least)
    settings.card_refusal = fmt::format(
        "this release needs compute capability {:.1f}; use an older one, or --engine llama.cpp",
        ratio(least, 10));
  if (!settings.card_refusal)
    settings.card_refusal = cache_type_refusal(query, *settings.model, settings.dtype);
}

std::optional<std::string> vllm_cache_flag(const VllmSettings& settings) {
  const std::string& name = settings.dtype.name;
  if (name.starts_with("int")) return name + "_per_token_head";
  if (!is_unquantized(settings.dtype)) return name;
  if (name == "fp32" || (!settings.cache_type_declared && settings.element_bytes == 2))
    return std::nullopt;
  return name == "bf16" ? "bfloat16" : "float16";
}

}  // namespace kvplan

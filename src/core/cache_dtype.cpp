#include "core/cache_dtype.h"

#include <algorithm>
#include <array>

#include "core/errors.h"
#include "core/text.h"

namespace kvplan {
namespace {

struct KnownDtype {
  std::string_view names;  // the canonical one first
  Codec key;
  Codec value = key;
  bool packed_latent = false;
};

// Block sizes are ggml's; per-head scales are vLLM's (fp32, or TurboQuant's fp16 norm and range).
constexpr std::array kKnownDtypes = std::to_array<KnownDtype>({
    {"bf16 bfloat16", {1, 16}},
    {"fp16 float16 f16 half", {1, 16}},
    {"fp32 float32 f32 float", {1, 32}},
    {"fp8 fp8_e4m3 float8 e4m3 fp8_inc", {1, 8}},
    {"fp8_e5m2 e5m2", {1, 8}},
    {"fp8_ds_mla", {1, 8}, {1, 8}, true},
    {"fp8_per_token_head", {1, 8, 4}},
    {"mxfp8", {32, 264}},
    {"int8 int8_per_token_head", {1, 8, 4}},
    {"int4 int4_per_token_head", {1, 4, 4}},
    {"nvfp4 fp4 fp4_e2m1", {16, 72}},
    {"mxfp4", {32, 136}},
    {"q8_0", {32, 272}},
    {"q5_1", {32, 192}},
    {"q5_0", {32, 176}},
    {"q4_1", {32, 160}},
    {"q4_0", {32, 144}},
    {"iq4_nl", {32, 144}},
    {"turboquant_k8v4", {1, 8}, {1, 4, 4}},
    {"turboquant_4bit_nc", {1, 4, 2}, {1, 4, 4}},
    {"turboquant_k3v4_nc", {1, 3, 2}, {1, 4, 4}},
    {"turboquant_3bit_nc", {1, 3, 2}, {1, 3, 4}},
});

}  // namespace

Bytes Codec::bytes(Count heads, Count head_dim) const {
  const Count blocks = ceil_div(times(heads, head_dim), block_elements);
  return plus(ceil_div(times(blocks, block_bits), 8), times(heads, head_scale_bytes));
}

CacheDtype parse_cache_dtype(std::string_view text) {
  const std::string name = lower_case(trimmed(text));
  std::vector<std::string> canonical;
  for (const KnownDtype& known : kKnownDtypes) {
    const std::vector<std::string> names = split(known.names, ' ');
    if (std::ranges::count(names, name) > 0)
      return {names[0], known.key, known.value, known.packed_latent};
    canonical.push_back(names[0]);
  }
  for (Count bits = 1; bits <= 32; ++bits)
    if (name == fmt::format("{}bit", bits)) return {name, {1, bits}, {1, bits}};
  reject("{} is not a cache type; use {}, or 1bit to 32bit for a what-if{}", in_quotes(text),
         join(canonical), did_you_mean(name, canonical));
}

}  // namespace kvplan

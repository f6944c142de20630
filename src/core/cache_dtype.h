#pragma once

#include <string>
#include <string_view>

#include "core/units.h"

namespace kvplan {

// How a vector of elements is stored.
struct Codec {
  Count block_elements = 1;
  Count block_bits = 16;       // a block's scale included
  Bytes head_scale_bytes = 0;  // for each head and token
  Bytes bytes(Count heads, Count head_dim) const;
  bool operator==(const Codec&) const = default;
};

struct CacheDtype {
  std::string name = "bf16";
  Codec key;
  Codec value;
  bool packed_latent = false;  // DeepSeek's record: FP8 with scales, and a 16-bit RoPE part
  bool operator==(const CacheDtype&) const = default;
};

// Takes kvplan's names and the engines' (bfloat16, f16, fp8_e4m3, q8_0, fp8_ds_mla, 6bit ...).
// `name` is then canonical: bf16, fp16, fp32, fp8, fp8_e5m2, int8, int4, nvfp4, q8_0 ...
CacheDtype parse_cache_dtype(std::string_view text);

}  // namespace kvplan

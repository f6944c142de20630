#include "core/cache.h"

#include <algorithm>
#include <cmath>

namespace kvplan {
namespace {

constexpr Bytes kConvElementBytes = 2;
constexpr Count kPackedRopeDim = 64;

// DeepSeek V3.2 has an fp32 scale for 128 values; V4 a byte for 64, padded to eight bytes.
Bytes packed_latent_bytes(Count rank, Count rope_dim) {
  const Bytes scale_bytes = rank % 128 == 0 ? rank / 128 * 4 : round_up(ceil_div(rank, 64), 8);
  return plus(rank, scale_bytes, times(rope_dim, 2));
}

}  // namespace

Count token_elements(const Attention& attention) {
  if (attention.latent) return plus(attention.latent->rank, attention.latent->rope_dim);
  return times(attention.kv_heads, plus(attention.key_dim, attention.value_dim));
}

Bytes token_bytes(const Attention& attention, const CacheDtype& dtype) {
  if (!attention.latent)
    return plus(dtype.key.bytes(attention.kv_heads, attention.key_dim),
                dtype.value.bytes(attention.kv_heads, attention.value_dim));
  return dtype.packed_latent
             ? packed_latent_bytes(attention.latent->rank, attention.latent->rope_dim)
             : dtype.key.bytes(1, token_elements(attention));
}

Bytes entry_bytes(const SideCache& side, const CacheDtype& dtype) {
  if (side.entry_bytes) return *side.entry_bytes;
  if (dtype.packed_latent && side.kind == SideCache::Kind::compressed &&
      side.width > kPackedRopeDim)
    return packed_latent_bytes(side.width - kPackedRopeDim, kPackedRopeDim);
  return dtype.key.bytes(1, side.width);
}

Count state_elements(const State& state) {
  return plus(state.recurrent_elements, times(state.conv_channels, state.conv_taps));
}

Bytes state_bytes(const State& state) {
  return plus(times(state.recurrent_elements, state.recurrent_element_bytes),
              times(state.conv_channels, state.conv_taps, kConvElementBytes));
}

CacheSize cache_size(const Layer& layer, Tokens context, const CacheDtype& dtype) {
  CacheSize size;
  if (const auto& attention = layer.attention) {
    const Count rows =
        times(std::min(context, attention->window.value_or(context)), attention->caches);
    size.kv_elements = times(rows, token_elements(*attention));
    size.kv_bytes = times(rows, token_bytes(*attention, dtype));
  }
  for (const SideCache& side : layer.side_caches) {
    const Count entries = ceil_div(context, side.tokens_per_entry);
    size.kv_elements = plus(size.kv_elements, times(entries, side.width));
    size.kv_bytes = plus(size.kv_bytes, times(entries, entry_bytes(side, dtype)));
  }
  for (const State& state : layer.states) {
    size.state_elements = plus(size.state_elements, state_elements(state));
    size.state_bytes = plus(size.state_bytes, state_bytes(state));
  }
  return size;
}

CacheSize cache_size(const std::vector<Layer>& layers, Tokens context, const CacheDtype& dtype) {
  CacheSize total;
  for (const Layer& layer : layers) {
    const CacheSize size = cache_size(layer, context, dtype);
    total = {plus(total.kv_elements, size.kv_elements),
             plus(total.state_elements, size.state_elements), plus(total.kv_bytes, size.kv_bytes),
             plus(total.state_bytes, size.state_bytes)};
  }
  return total;
}

Bytes bytes_per_token(const std::vector<Layer>& layers, const CacheDtype& dtype) {
  Bytes own_bytes = 0;
  double side_bytes = 0;  // An entry's cost is spread over the tokens that it stands for.
  for (const Layer& layer : layers) {
    if (const auto& attention = layer.attention)
      own_bytes = plus(own_bytes, times(attention->caches, token_bytes(*attention, dtype)));
    for (const SideCache& side : layer.side_caches)
      side_bytes += ratio(entry_bytes(side, dtype), side.tokens_per_entry);
  }
  return plus(own_bytes, rounded(std::ceil(side_bytes)));
}

CacheDtype default_cache_dtype(const Model& model) {
  return model.cache_dtype ? parse_cache_dtype(*model.cache_dtype) : CacheDtype{};
}

Tokens default_context(const Model& model) {
  constexpr Tokens kUsual = 8192;
  return std::min(kUsual, model.max_context.value_or(kUsual));
}

}  // namespace kvplan

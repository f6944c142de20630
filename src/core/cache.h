#pragma once

#include "core/cache_dtype.h"
#include "core/model.h"

namespace kvplan {

// One token in one of a layer's `caches`.
Count token_elements(const Attention& attention);
Bytes token_bytes(const Attention& attention, const CacheDtype& dtype);

Bytes entry_bytes(const SideCache& side, const CacheDtype& dtype);

Count state_elements(const State& state);
Bytes state_bytes(const State& state);

// One conversation, before paging.
struct CacheSize {
  Count kv_elements = 0;
  Count state_elements = 0;
  Bytes kv_bytes = 0;
  Bytes state_bytes = 0;
  Bytes bytes() const { return plus(kv_bytes, state_bytes); }
};
CacheSize cache_size(const Layer& layer, Tokens context, const CacheDtype& dtype);
CacheSize cache_size(const std::vector<Layer>& layers, Tokens context, const CacheDtype& dtype);

// What a first token costs, state aside.
Bytes bytes_per_token(const std::vector<Layer>& layers, const CacheDtype& dtype);

// The checkpoint's declared type, else bf16.
CacheDtype default_cache_dtype(const Model& model);

// 8k, or the model's limit if that is lower.
Tokens default_context(const Model& model);

}  // namespace kvplan

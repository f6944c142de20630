#pragma once

#include "core/deployment.h"
#include "engines/sglang/settings.h"

namespace kvplan {

// What one token or one state slot costs on a GPU, in each of SGLang's pools.
struct SglangLayout {
  PageGroup full;    // layers that keep every token, or that are billed as if they did
  PageGroup window;  // empty unless the model gets a window pool
  PageGroup state;   // a page is one slot
  bool windows_billed_in_full = false;
};

// Throws InputError where the way SGLang stores this model is not established.
SglangLayout sglang_layout(const Query& query, const SglangSettings& settings, const Shard& shard);

struct SglangPools {
  Allocation allocation;
  Bytes unused_bytes = 0;  // left free under --max-total-tokens
};

// Divides `pool_bytes` among the pools for good, as SGLang does at start-up.
SglangPools sglang_pools(const Query& query, const SglangSettings& settings,
                         const SglangLayout& layout, Bytes pool_bytes, Tokens length);

}  // namespace kvplan

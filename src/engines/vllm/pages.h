#pragma once

#include <vector>

#include "core/pages.h"
#include "engines/vllm/settings.h"

namespace kvplan {

// One cache of one layer, which vLLM pages on its own: attention, an indexer, a state.
struct VllmCache {
  std::size_t stage = 0;
  int layer = 0;  // in its stage's Shard
  PageGroup::Holds holds = PageGroup::Holds::all_tokens;
  Tokens window = 0;
  Tokens page_tokens = 1;
  Bytes page_bytes = 0;
  Count state_pages = 0;
  Count checkpoint_pages = 0;  // of a state, held only during prefill
};
std::vector<VllmCache> vllm_caches(const Query& query, const VllmSettings& settings,
                                   const std::vector<Shard>& shards);

// Caches that share a block table. Every group draws blocks from the one pool.
using VllmGroup = std::vector<VllmCache>;

struct VllmLayout {
  std::vector<VllmGroup> groups;
  std::vector<Bytes> block_bytes;  // for each stage

  // What vLLM reserves in its log and its start-up check for one request of this length.
  Count blocks_per_request(const VllmSettings& settings, Tokens length) const;
  std::vector<PageGroup> page_groups(const VllmSettings& settings, std::size_t stage) const;
};
VllmLayout vllm_layout(const Query& query, const VllmSettings& settings,
                       const std::vector<Shard>& shards);

}  // namespace kvplan

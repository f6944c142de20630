#pragma once

#include <string>
#include <vector>

#include "core/cache_dtype.h"
#include "core/model.h"

namespace kvplan {

// Layers of one GPU that share a page table.
struct PageGroup {
  enum class Holds { all_tokens, sliding_window, chunk, state };
  Holds holds = Holds::all_tokens;
  std::vector<int> layers;  // indices into Shard::layers
  Bytes page_bytes = 0;     // over all of the group's layers, padding included
  Tokens page_tokens = 1;
  Tokens window = 0;       // for sliding_window and chunk
  Count state_pages = 1;   // for state
  Count token_shards = 1;  // ranks that divide the tokens

  // The most that one conversation holds in steady decode, up to this length.
  Count pages(Tokens length) const;
};

PageGroup::Holds what_it_holds(const Attention& attention);

// Memory that conversations compete for.
struct Pool {
  std::string name = "the KV pool";  // completes "limited by ..."
  Bytes usable_bytes = 0;
  std::vector<PageGroup> groups;

  Bytes conversation_bytes(Tokens length) const;
  // The part of that which conversations with a common prefix store only once.
  Bytes prefix_bytes(Tokens prefix) const;
};

// Groups without paging or padding, which take exactly cache_size().
std::vector<PageGroup> exact_groups(const std::vector<Layer>& layers, const CacheDtype& dtype,
                                    Count token_shards = 1);

}  // namespace kvplan

#include "core/pages.h"

#include <algorithm>

#include "core/cache.h"

namespace kvplan {
namespace {

// Joins the group that pages its tokens the same way, or starts one.
void add_part(std::vector<PageGroup>& groups, int layer, PageGroup part) {
  if (part.page_bytes == 0) return;
  const auto alike = std::ranges::find_if(groups, [&](const PageGroup& group) {
    return group.holds == part.holds && group.window == part.window &&
           group.page_tokens == part.page_tokens && group.token_shards == part.token_shards;
  });
  if (alike == groups.end()) {
    part.layers = {layer};
    groups.push_back(std::move(part));
    return;
  }
  alike->page_bytes = plus(alike->page_bytes, part.page_bytes);
  if (alike->layers.back() != layer) alike->layers.push_back(layer);
}

}  // namespace

PageGroup::Holds what_it_holds(const Attention& attention) {
  if (!attention.window) return PageGroup::Holds::all_tokens;
  return attention.chunked ? PageGroup::Holds::chunk : PageGroup::Holds::sliding_window;
}

Count PageGroup::pages(Tokens length) const {
  if (holds == Holds::state) return state_pages;
  const Count all = ceil_div(ceil_div(length, token_shards), page_tokens);
  if (holds == Holds::all_tokens) return all;
  const Tokens reach = ceil_div(window, token_shards);
  // A sliding window rarely starts on a page boundary, so it touches one page more.
  return std::min(all, holds == Holds::chunk ? ceil_div(reach, page_tokens)
                                             : ceil_div(reach - 1, page_tokens) + 1);
}

Bytes Pool::conversation_bytes(Tokens length) const {
  Bytes bytes = 0;
  for (const PageGroup& group : groups)
    bytes = plus(bytes, times(group.pages(length), group.page_bytes));
  return bytes;
}

// Only whole pages are shared. Windows slide off a prefix and states move on, so neither saves.
Bytes Pool::prefix_bytes(Tokens prefix) const {
  Bytes bytes = 0;
  for (const PageGroup& group : groups)
    if (group.holds == PageGroup::Holds::all_tokens)
      bytes = plus(bytes, times(prefix / group.token_shards / group.page_tokens, group.page_bytes));
  return bytes;
}

std::vector<PageGroup> exact_groups(const std::vector<Layer>& layers, const CacheDtype& dtype,
                                    Count token_shards) {
  std::vector<PageGroup> groups;
  for (int i = 0; i < std::ssize(layers); ++i) {
    if (const auto& attention = layers[i].attention)
      add_part(groups, i,
               {.holds = what_it_holds(*attention),
                .page_bytes = times(attention->caches, token_bytes(*attention, dtype)),
                .window = attention->window.value_or(0),
                .token_shards = token_shards});
    for (const SideCache& side : layers[i].side_caches)
      add_part(groups, i,
               {.page_bytes = entry_bytes(side, dtype),
                .page_tokens = side.tokens_per_entry,
                .token_shards = token_shards});
    for (const State& state : layers[i].states)
      add_part(groups, i, {.holds = PageGroup::Holds::state, .page_bytes = state_bytes(state)});
  }
  return groups;
}

}  // namespace kvplan

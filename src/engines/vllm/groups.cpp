#include <algorithm>
#include <limits>
#include <map>
#include <span>

#include "core/errors.h"
#include "engines/vllm/pages.h"

namespace kvplan {
namespace {

// Caches that could share a block table, in order of first appearance.
std::vector<VllmGroup> bucket_caches(const std::vector<VllmCache>& caches) {
  std::vector<VllmGroup> buckets;
  for (const VllmCache& cache : caches) {
    auto bucket = std::ranges::find_if(buckets, [&](const VllmGroup& group) {
      const VllmCache& first = group.front();
      return first.holds == cache.holds && first.window == cache.window &&
             first.page_tokens == cache.page_tokens;
    });
    if (bucket == buckets.end()) {
      bucket = buckets.emplace(bucket);
      bucket->reserve(caches.size());
    }
    bucket->push_back(cache);
  }
  return buckets;
}

// Deals caches out like cards, so that pipeline stages get like shares of each group.
void deal_caches(const VllmGroup& caches, std::span<VllmGroup> hands) {
  for (std::size_t i = 0; i < caches.size(); ++i) hands[i % hands.size()].push_back(caches[i]);
}

std::span<VllmGroup> add_groups(std::vector<VllmGroup>& groups, Count count) {
  const auto added = static_cast<std::size_t>(count);
  groups.resize(groups.size() + added);
  return std::span(groups).last(added);
}

// The usual layout: every page is made as large as the largest, and every group as long.
std::vector<VllmGroup> equal_page_groups(std::vector<VllmCache> caches, double slack) {
  const Bytes page = std::ranges::max(caches, {}, &VllmCache::page_bytes).page_bytes;
  for (VllmCache& cache : caches) {
    if (cache.holds != PageGroup::Holds::state && page % cache.page_bytes == 0)
      cache.page_tokens = times(cache.page_tokens, page / cache.page_bytes);
    cache.page_bytes = page;
  }
  const std::vector<VllmGroup> buckets = bucket_caches(caches);
  const auto [fewest, most] = std::ranges::minmax_element(buckets, {}, &VllmGroup::size);
  const bool close = ratio(std::ssize(*most), std::ssize(*fewest)) < slack;
  const Count length = std::ssize(close ? *most : *fewest);
  std::vector<VllmGroup> groups;
  for (const VllmGroup& bucket : buckets)
    deal_caches(bucket, add_groups(groups, ceil_div(std::ssize(bucket), length)));
  return groups;
}

// A bucket by page size. Where the sizes are equally many, it repeats a pattern of one of each.
struct PagePattern {
  std::map<Bytes, VllmGroup> by_page;
  Count repeats = 0;  // 0 where there is no pattern
  PageGroup::Holds holds;

  explicit PagePattern(const VllmGroup& bucket) : holds(bucket.front().holds) {
    for (const VllmCache& cache : bucket) by_page[cache.page_bytes].push_back(cache);
    repeats = std::ssize(by_page.begin()->second);
    for (const auto& [page, caches] : by_page)
      if (std::ssize(caches) != repeats) repeats = 0;
  }
  Bytes widest_bytes(Count groups) const {
    Bytes bytes = 0;
    for (const auto& [page, caches] : by_page)
      bytes = plus(bytes, times(page, ceil_div(std::ssize(caches), groups)));
    return bytes;
  }
};

// The repeats in a group that pad least, and no fewer than a mixed pattern has; 0 without one.
Count repeats_per_group(const std::vector<PagePattern>& patterns) {
  Count least = 0;
  Count most = 0;
  for (const PagePattern& pattern : patterns) {
    if (pattern.by_page.size() > 1) least = std::max(least, pattern.repeats);
    most = std::max(most, pattern.repeats);
  }
  Count best = 0;
  Count best_padding = std::numeric_limits<Count>::max();
  for (Count length = least; least > 0 && length <= most; ++length) {
    Count padding = 0;
    for (const PagePattern& pattern : patterns)
      padding += round_up(pattern.repeats, length) - pattern.repeats;
    if (padding > best_padding) continue;
    best = length;
    best_padding = padding;
  }
  return best;
}

// For models with side caches: pages keep their sizes, and a block is as large as the widest group.
std::vector<VllmGroup> packed_groups(const std::vector<VllmGroup>& buckets) {
  const std::vector<PagePattern> patterns(buckets.begin(), buckets.end());
  const Count repeats = repeats_per_group(patterns);
  const auto by_pattern = [&](const PagePattern& pattern) {
    return repeats > 0 && pattern.repeats > 0 ? ceil_div(pattern.repeats, repeats) : 1;
  };
  const auto fills_block = [&](const PagePattern& pattern) {
    return pattern.holds == PageGroup::Holds::state ||
           (repeats == 0 && pattern.holds == PageGroup::Holds::sliding_window);
  };
  Bytes block = 0;
  for (const PagePattern& pattern : patterns)
    block = std::max(block,
                     pattern.widest_bytes(fills_block(pattern) ? kMaxLayers : by_pattern(pattern)));

  std::vector<VllmGroup> groups;
  for (std::size_t i = 0; i < buckets.size(); ++i) {
    Count count = by_pattern(patterns[i]);
    if (fills_block(patterns[i]))
      count =
          std::max(count, ceil_div(std::ssize(buckets[i]), block / buckets[i].front().page_bytes));
    const auto hands = add_groups(groups, count);
    for (const auto& [page, caches] : patterns[i].by_page) deal_caches(caches, hands);
  }
  std::erase_if(groups, [](const VllmGroup& group) { return group.empty(); });
  return groups;
}

std::vector<VllmGroup> group_caches(const Query& query, const std::vector<VllmCache>& caches) {
  std::vector<VllmGroup> buckets = bucket_caches(caches);
  if (buckets.size() == 1) return buckets;
  if (!has_side_caches(*query.model))
    return equal_page_groups(caches, query.engine->number("group_slack"));
  if (!query.engine->flag("packed_groups"))
    reject(
        "kvplan does not know how vLLM {} lays out this model's side caches; use a newer --engine "
        "vllm@VERSION",
        query.engine->version);
  return packed_groups(buckets);
}

}  // namespace

Count VllmLayout::blocks_per_request(const VllmSettings& settings, Tokens length) const {
  Count blocks = 0;
  for (const VllmGroup& group : groups) {
    const VllmCache& cache = group.front();
    const Tokens reach = plus(cache.window, settings.in_flight_tokens);
    switch (cache.holds) {
      case PageGroup::Holds::all_tokens:
        blocks = plus(blocks, ceil_div(ceil_div(length, settings.parallel.dcp), cache.page_tokens));
        break;
      case PageGroup::Holds::sliding_window:
        blocks = plus(blocks, ceil_div(std::min(reach - 1, length), cache.page_tokens), 1);
        break;
      case PageGroup::Holds::chunk:
        blocks = plus(blocks, ceil_div(std::min(reach, length), cache.page_tokens));
        break;
      case PageGroup::Holds::state:
        blocks = plus(blocks, cache.state_pages, cache.checkpoint_pages);
        break;
    }
  }
  return blocks;
}

std::vector<PageGroup> VllmLayout::page_groups(const VllmSettings& settings,
                                               std::size_t stage) const {
  std::vector<PageGroup> result;
  for (const VllmGroup& group : groups) {
    const VllmCache& first = group.front();
    PageGroup& pages = result.emplace_back();
    pages.holds = first.holds;
    pages.page_bytes = block_bytes[stage];
    pages.page_tokens = first.page_tokens;
    pages.window = first.window;
    if (first.holds == PageGroup::Holds::state) pages.state_pages = first.state_pages;
    if (first.holds == PageGroup::Holds::all_tokens) pages.token_shards = settings.parallel.dcp;
    pages.layers.reserve(group.size());
    for (const VllmCache& cache : group)
      if (cache.stage == stage) pages.layers.push_back(cache.layer);
    if (!std::ranges::is_sorted(pages.layers)) std::ranges::sort(pages.layers);
    pages.layers.erase(std::ranges::unique(pages.layers).begin(), pages.layers.end());
  }
  return result;
}

VllmLayout vllm_layout(const Query& query, const VllmSettings& settings,
                       const std::vector<Shard>& shards) {
  VllmLayout layout{group_caches(query, vllm_caches(query, settings, shards)),
                    std::vector<Bytes>(shards.size(), 0)};
  for (const VllmGroup& group : layout.groups) {
    std::vector<Bytes> sums(shards.size(), 0);
    for (const VllmCache& cache : group) {
      sums[cache.stage] = plus(sums[cache.stage], cache.page_bytes);
      layout.block_bytes[cache.stage] =
          std::max(layout.block_bytes[cache.stage], sums[cache.stage]);
    }
  }
  return layout;
}

}  // namespace kvplan

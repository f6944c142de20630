#include "verify/regions.h"

#include <algorithm>
#include <limits>
#include <ranges>

#include "core/cache.h"
#include "core/errors.h"

namespace kvplan {
namespace {

using Holds = PageGroup::Holds;

// The first group of the layer that `accepts`.
template <typename Accepts>
const PageGroup* find_group(const Deployment& deployment, int layer, const Accepts& accepts) {
  for (const Pool& pool : deployment.expected.pools)
    for (const PageGroup& group : pool.groups)
      if (accepts(group) && std::ranges::count(group.layers, layer) > 0) return &group;
  return nullptr;
}

// An engine may keep a window layer whole, and a layer's side caches may have a group of their own.
const PageGroup* attention_group(const Deployment& deployment, int layer, Bytes token_size) {
  const auto holding = [&](Holds holds) {
    return find_group(deployment, layer, [&](const PageGroup& group) {
      return group.holds == holds && group.page_bytes >= times(group.page_tokens, token_size);
    });
  };
  for (const Holds holds : {Holds::sliding_window, Holds::chunk, Holds::all_tokens})
    if (const PageGroup* group = holding(holds)) return group;
  return nullptr;
}

int narrowed(Count value) {
  return static_cast<int>(std::min<Count>(value, std::numeric_limits<int>::max()));
}

std::string attention_label(const Attention& attention) {
  std::string label = attention_name(attention);
  if (attention.latent) {
    label += fmt::format(" {} x {}+{}", attention.query_heads, attention.latent->rank,
                         attention.latent->rope_dim);
  } else {
    label +=
        fmt::format(" {}/{} x {}", attention.query_heads, attention.kv_heads, attention.key_dim);
    if (attention.value_dim != attention.key_dim) label += fmt::format("/{}", attention.value_dim);
  }
  if (attention.window)
    label += (attention.chunked ? ", chunk " : ", window ") + with_commas(*attention.window);
  return label;
}

// Ranks that divide the tokens gather each other's queries.
kernels::Shape kernel_shape(const Attention& attention, const PageGroup& group,
                            kernels::Element element) {
  const auto& latent = attention.latent;
  return {
      .query_heads = narrowed(times(attention.query_heads, group.token_shards)),
      .kv_heads = narrowed(attention.kv_heads),
      .key_dim = narrowed(latent ? latent->rank + latent->rope_dim : attention.key_dim),
      .value_dim = narrowed(latent ? latent->rank : attention.value_dim),
      .latent = latent.has_value(),
      .element = element,
      .page_tokens = narrowed(group.page_tokens),
      .window_tokens = narrowed(ceil_div(attention.window.value_or(0), group.token_shards)),
      .chunked = attention.chunked,
  };
}

Part attention_part(const Deployment& deployment, int layer, const kernels::Card& card) {
  const Attention& attention = *deployment.shard.layers[layer].attention;
  const Bytes token_size = token_bytes(attention, deployment.dtype);
  const PageGroup* group = attention_group(deployment, layer, token_size);
  const auto up_to = [&](std::optional<Tokens> limit) {
    return ceil_div(std::min(deployment.context, limit.value_or(kMaxTokens)),
                    group ? group->token_shards : 1);
  };
  const Tokens tokens = up_to(std::nullopt);
  const Tokens live = up_to(attention.window);
  const Tokens selected = std::min(live, up_to(attention.selected_tokens));
  Part part{.label = attention_label(attention), .read_bytes = times(selected, token_size)};
  const auto plain = [&](std::string_view reason) {
    part.plain_reason = reason;
    return part;
  };

  const auto element = kernel_element(deployment.dtype);
  if (!element) return plain(fmt::format("there is no kernel for {}", deployment.dtype.name));
  if (selected < live) return plain("there is no kernel for sparse attention");
  if (!group) return plain(kOwnFormat);
  const kernels::Shape shape = kernel_shape(attention, *group, *element);
  if (const auto reason = kernels::why_unsupported(shape, card)) return plain(*reason);

  // A chunk is timed when it is full. A window kept as a ring has no page to spare for its start.
  part.pages = group->pages(deployment.context);
  const bool aligned = attention.chunked || shape.live_pages(narrowed(tokens)) > part.pages;
  part.tokens = narrowed(aligned ? live : tokens);
  if (shape.page_bytes() != times(group->page_tokens, token_size) ||
      shape.live_pages(part.tokens) > part.pages)
    return plain(kOwnFormat);
  part.shape = shape;
  return part;
}

Part side_part(const Deployment& deployment, int layer, const SideCache& side) {
  const PageGroup* group = find_group(
      deployment, layer, [](const PageGroup& each) { return each.holds == Holds::all_tokens; });
  const bool indexer = side.kind == SideCache::Kind::indexer;
  Count entries = ceil_div(deployment.context, side.tokens_per_entry);
  if (const auto& attention = deployment.shard.layers[layer].attention; attention && !indexer)
    entries = std::min(entries, attention->selected_tokens.value_or(entries));
  entries = ceil_div(entries, group ? group->token_shards : 1);
  return {
      .label = indexer ? "indexer" : "compressed cache",
      .read_bytes = times(entries, entry_bytes(side, deployment.dtype)),
      .plain_reason =
          fmt::format("there is no kernel for {}", indexer ? "indexers" : "compressed attention"),
  };
}

}  // namespace

std::optional<kernels::Element> kernel_element(const CacheDtype& dtype) {
  if (dtype.name == "bf16") return kernels::Element::kBf16;
  if (dtype.name == "fp16") return kernels::Element::kFp16;
  if (dtype.name == "fp8") return kernels::Element::kFp8;
  return std::nullopt;
}

std::vector<Region> regions_of(const Deployment& deployment, const kernels::Card& card) {
  std::vector<Region> regions;
  for (int index = 0; index < std::ssize(deployment.shard.layers); ++index) {
    const Layer& layer = deployment.shard.layers[index];
    if (const auto& attention = layer.attention; attention && attention->caches > 0) {
      regions.insert(regions.end(), attention->caches,
                     {attention_part(deployment, index, card), &*attention});
    } else if (attention) {
      auto earlier = std::views::reverse(regions);
      const auto lender = std::ranges::find_if(earlier, [&](const Region& region) {
        return region.attention && region.attention->window == attention->window;
      });
      if (lender != earlier.end()) ++lender->borrowers;
    }
    for (const SideCache& side : layer.side_caches)
      regions.push_back({side_part(deployment, index, side)});
    for (const State& state : layer.states) {
      regions.push_back({{.label = "state",
                          .read_bytes = state_bytes(state),
                          .plain_reason = "there is no kernel for recurrent state"}});
    }
  }
  return regions;
}

}  // namespace kvplan

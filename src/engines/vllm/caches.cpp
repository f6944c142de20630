#include <algorithm>

#include "core/cache.h"
#include "core/errors.h"
#include "engines/torch/overhead.h"
#include "engines/vllm/pages.h"

namespace kvplan {
namespace {

using Holds = PageGroup::Holds;

Bytes vllm_state_bytes(const State& state, const VllmSettings& settings) {
  const Bytes conv_element = settings.conv_element_bytes.value_or(settings.element_bytes);
  const Bytes recurrent_element = settings.recurrent_element_bytes.value_or(
      std::max(state.recurrent_element_bytes, conv_element));
  const Count taps = plus(state.conv_taps, settings.draft_tokens);
  return plus(times(state.recurrent_elements, recurrent_element),
              times(state.conv_channels, taps, conv_element));
}

// What decides the block size, over all layers.
struct BlockNeeds {
  Bytes attention_token_bytes = 0;
  Bytes state_bytes = 0;
  bool latent = false;
  bool indexer = false;
  bool compressed = false;
};

BlockNeeds block_needs(const VllmSettings& settings, const std::vector<Shard>& shards) {
  BlockNeeds needs;
  for (const Shard& shard : shards)
    for (const Layer& layer : shard.layers) {
      if (layer.attention && needs.attention_token_bytes == 0) {
        needs.attention_token_bytes = token_bytes(*layer.attention, settings.dtype);
        needs.latent = layer.attention->latent.has_value();
      }
      for (const SideCache& side : layer.side_caches)
        (side.kind == SideCache::Kind::indexer ? needs.indexer : needs.compressed) = true;
      for (const State& state : layer.states)
        if (state.kind != State::Kind::compressor)
          needs.state_bytes = std::max(needs.state_bytes, vllm_state_bytes(state, settings));
    }
  return needs;
}

Tokens block_tokens(const Query& query, const VllmSettings& settings, const BlockNeeds& needs) {
  Tokens kernel_minimum = 1;
  if (needs.latent && is_datacenter_blackwell(query.gpu)) kernel_minimum = 32;
  if (settings.backend == "flashmla") kernel_minimum = 64;
  if (settings.backend == "cutlass_mla") kernel_minimum = 128;
  if (needs.indexer) kernel_minimum = needs.latent ? 64 : 128;
  if (needs.compressed) kernel_minimum = 256;
  if (needs.state_bytes > 0)
    kernel_minimum = needs.latent ? query.engine->count("state_latent_alignment") : 16;
  const Tokens tokens =
      settings.block_tokens.value_or(std::max(query.engine->count("block_tokens"), kernel_minimum));
  if (needs.state_bytes == 0 || needs.attention_token_bytes == 0) return tokens;
  // An attention page grows until it can hold a state.
  return round_up(ceil_div(needs.state_bytes, needs.attention_token_bytes),
                  std::max(tokens, kernel_minimum));
}

// Lists the caches of one layer after another.
class CacheLister {
 public:
  CacheLister(const Query& query, const VllmSettings& settings, const std::vector<Shard>& shards)
      : rules_(*query.engine),
        settings_(settings),
        needs_(block_needs(settings, shards)),
        block_tokens_(block_tokens(query, settings, needs_)) {
    caches_.reserve(settings.model->layers.size());
  }

  void add(const Layer& layer, const VllmCache& place) {
    if (layer.attention) add_attention(*layer.attention, place);
    for (const SideCache& side : layer.side_caches) add_side(side, place);
    for (const State& state : layer.states)
      if (state.kind != State::Kind::compressor) add_state(state, place);
  }
  std::vector<VllmCache> take() { return std::move(caches_); }

 private:
  // DeepSeek V4 aligns every page to its packed record.
  Bytes aligned(Bytes page_bytes) const {
    if (!needs_.compressed) return page_bytes;
    return round_up(page_bytes, settings_.dtype.packed_latent ? 576 : 512);
  }

  void add_attention(const Attention& attention, VllmCache cache) {
    cache.holds = what_it_holds(attention);
    cache.window = attention.window.value_or(0);
    cache.page_tokens = needs_.compressed ? 64 : block_tokens_;
    cache.page_bytes = aligned(times(cache.page_tokens, token_bytes(attention, settings_.dtype)));
    for (Count i = 0; i < attention.caches; ++i) caches_.push_back(cache);
  }

  void add_side(const SideCache& side, const VllmCache& place) {
    VllmCache cache = place;
    cache.page_tokens = block_tokens_;
    cache.page_bytes = aligned(
        times(ceil_div(block_tokens_, side.tokens_per_entry), entry_bytes(side, settings_.dtype)));
    caches_.push_back(cache);
    if (side.tokens_per_entry > 1) add_pooling(side, place);
  }

  // The tokens that wait to be pooled into a side cache's next entry.
  void add_pooling(const SideCache& side, VllmCache cache) {
    if (needs_.compressed) {
      // Values and scores in FP32, paged like a window. Entries of four tokens overlap.
      const Count overlap = side.tokens_per_entry == 4 ? 2 : 1;
      cache.holds = Holds::sliding_window;
      cache.window = times(overlap, side.tokens_per_entry);
      cache.page_tokens = 8 / overlap;
      cache.page_bytes = aligned(times(cache.page_tokens, 2, overlap, side.width, 4));
    } else {
      cache.holds = Holds::state;
      cache.state_pages = 1;
      cache.page_tokens = side.tokens_per_entry;
      cache.page_bytes = times(side.tokens_per_entry, 2, side.width, 2);
    }
    caches_.push_back(cache);
  }

  void add_state(const State& state, VllmCache cache) {
    const bool caching = settings_.prefix_caching;
    cache.holds = Holds::state;
    cache.state_pages = plus(caching ? 2 : 1, settings_.draft_tokens);
    if (caching && settings_.parallel.dcp > 1) cache.state_pages += rules_.count("state_dcp_pages");
    if (caching && std::ranges::count(checkpointed_, kind_name(state)) > 0)
      cache.checkpoint_pages = 1;
    cache.page_tokens = caching ? block_tokens_ : settings_.max_length;
    cache.page_bytes = std::max(vllm_state_bytes(state, settings_),
                                times(block_tokens_, needs_.attention_token_bytes));
    caches_.push_back(cache);
  }

  const EngineRules& rules_;
  const std::vector<std::string>& checkpointed_ = rules_.list("state_checkpoints");
  const VllmSettings& settings_;
  BlockNeeds needs_;
  Tokens block_tokens_;
  std::vector<VllmCache> caches_;
};

// In a mixed model, window layers that may not free their pages are billed as full ones.
void promote_windows(std::vector<VllmCache>& caches, const VllmSettings& settings) {
  if (std::ranges::count(caches, Holds::all_tokens, &VllmCache::holds) == 0) return;
  for (VllmCache& cache : caches)
    if ((cache.holds == Holds::sliding_window && !settings.window_pages) ||
        (cache.holds == Holds::chunk && !settings.chunked_pages)) {
      cache.holds = Holds::all_tokens;
      cache.window = 0;
    }
}

}  // namespace

std::vector<VllmCache> vllm_caches(const Query& query, const VllmSettings& settings,
                                   const std::vector<Shard>& shards) {
  CacheLister lister(query, settings, shards);
  for (std::size_t stage = 0; stage < shards.size(); ++stage) {
    int index = 0;
    for (const Layer& layer : shards[stage].layers)
      lister.add(layer, {.stage = stage, .layer = index++});
  }
  std::vector<VllmCache> caches = lister.take();
  if (caches.empty()) reject("{} keeps no cache, so there is no pool to plan", query.model->name);
  promote_windows(caches, settings);
  const auto divisible = [&](const VllmCache& cache) {
    return cache.holds == Holds::all_tokens ||
           (cache.holds == Holds::state && query.engine->flag("state_dcp"));
  };
  if (settings.parallel.dcp > 1 && !std::ranges::all_of(caches, divisible))
    reject("vLLM {} cannot divide this model's window or state layers by tokens; drop --dcp",
           query.engine->version);
  return caches;
}

}  // namespace kvplan

#include "engines/sglang/pools.h"

#include <algorithm>

#include "core/cache.h"
#include "core/errors.h"
#include "core/text.h"
#include "engines/sglang/fraction.h"

namespace kvplan {
namespace {

[[noreturn]] void reject_sglang_layout(const Query& query, std::string_view what) {
  reject("kvplan has not established how SGLang {} stores {}; use --engine vllm or ideal",
         query.engine->version, what);
}

bool has_window_pool(const EngineRules& rules, const SglangSettings& s) {
  const Model& model = *s.model;
  const auto windowed = [](const Layer& layer) {
    return layer.attention && layer.attention->window;
  };
  if (!s.window_pool_allowed || std::ranges::none_of(model.layers, windowed) ||
      std::ranges::all_of(model.layers, windowed))
    return false;
  if (rules.lists("no_window_pool_families", model.family) ||
      (s.backend == "fa3" && rules.lists("no_window_pool_on_fa3", model.family)))
    return false;
  return rules.lists("window_pool_families", model.family) ||
         rules.lists("window_pool_families", "any");
}

void check_sglang_stores(const Query& query, const SglangSettings& s) {
  const EngineRules& rules = *query.engine;
  const Model& model = *s.model;
  const auto has_state = [](const Layer& layer) { return !layer.states.empty(); };
  const auto attends = [](const Layer& layer) { return layer.attention.has_value(); };
  const bool states = std::ranges::any_of(model.layers, has_state);
  if (rules.lists("unknown_layout_families", model.family))
    reject_sglang_layout(query, "this family's cache");
  if (states ? std::ranges::none_of(model.layers, attends)
             : !std::ranges::all_of(model.layers, attends))
    reject_sglang_layout(query, "a model that leaves out attention in this way");
  for (const Layer& layer : model.layers) {
    for (const SideCache& side : layer.side_caches)
      if (!s.latent || side.kind != SideCache::Kind::indexer || side.tokens_per_entry != 1)
        reject_sglang_layout(query, "this model's compressed or indexed cache");
    if (states && layer.attention && layer.attention->window)
      reject_sglang_layout(query, "windows beside state or compressed entries");
  }
  if (!states) return;
  if (!rules.flag("states")) reject_sglang_layout(query, "recurrent state");
  if (s.parallel.pp > 1 && rules.count("state_spare_slots") == 0)
    reject_sglang_layout(query, "recurrent state over pipeline stages");
  if (s.draft != SglangSettings::Draft::none && rules.text("draft_states") == "unsupported")
    reject_sglang_layout(query, "recurrent state under speculation");
}

// The radix cache keeps earlier states of a running request, and overlapped steps keep more.
Count slots_per_request(const EngineRules& rules, const SglangSettings& s) {
  if (!s.radix_cache) return 1;
  std::string_view strategy = s.state_strategy;
  if (strategy == "auto" && (s.overlap || s.page_tokens > 1) &&
      rules.lists("extra_buffer_families", s.model->family))
    strategy = "extra_buffer";
  if (!strategy.starts_with("extra_buffer")) return 3;
  return s.overlap && strategy == "extra_buffer" ? 5 : 4;
}

Count requests_per_rank(const SglangSettings& s) {
  return std::max<Count>(1, *s.max_requests / s.attention_dp);
}

struct StateShare {
  Count slots = 0;
  Bytes bytes = 0;  // with spare slots, and the states that verifying a draft needs
};

StateShare state_share(const EngineRules& rules, const SglangSettings& s, const PageGroup& state,
                       Bytes pool_bytes) {
  const Count spare = rules.count("state_spare_slots");
  const Count drafts = s.draft == SglangSettings::Draft::none ? 0 : s.draft_tokens;
  const bool drafts_first = drafts > 0 && rules.text("draft_states") == "first";
  const auto draft_slots = [&](Count requests) { return times(requests + spare, drafts); };

  StateShare share;
  if (s.state_slots) {
    share.slots = *s.state_slots / s.attention_dp;
  } else if (!s.radix_cache && s.max_requests) {
    share.slots = requests_per_rank(s);
  } else if (!s.radix_cache && rules.count("state_slots_without_radix") > 0) {
    share.slots = rules.count("state_slots_without_radix") / s.attention_dp;
  } else {
    const auto slots = ratio(pool_bytes, state.page_bytes) -
                       static_cast<double>(drafts_first ? draft_slots(requests_per_rank(s)) : 0);
    const double budget =
        slots * s.state_ratio / (1 + s.state_ratio) - static_cast<double>(spare * (1 + drafts));
    const double cost = 1 + (drafts_first ? 0 : ratio(drafts, state.state_pages));
    share.slots = static_cast<Count>(std::max(0.0, budget / cost));
  }
  Count requests = drafts > 0 ? requests_per_rank(s) : 0;
  if (!drafts_first) requests = std::min(requests, share.slots / state.state_pages);
  share.bytes = times(plus(share.slots, spare, draft_slots(requests)), state.page_bytes);
  return share;
}

// Without the radix cache, a known number of requests needs a known window pool.
std::optional<Count> window_pages_for_requests(const Query& query, const SglangSettings& s,
                                               const PageGroup& window) {
  if (!query.engine->flag("window_pool_by_requests") || s.radix_cache || !s.max_requests)
    return std::nullopt;
  const Tokens chunk = sglang_chunk_tokens(query, s) / s.attention_dp;
  if (chunk <= 0) return std::nullopt;
  const Tokens each = plus(window.window, 2 * s.page_tokens);
  const Tokens tokens = plus(times(each, requests_per_rank(s)), (s.overlap ? 2 : 1) * chunk);
  return ceil_div(tokens, s.page_tokens) + 1;
}

Allocation::Cap request_cap(const SglangSettings& s, Tokens tokens, Tokens length) {
  if (s.max_requests)
    return {fmt::format("--max-running-requests {}", *s.max_requests), requests_per_rank(s)};
  const Count usual = std::clamp<Count>(times(tokens, 512) / length, 2048, 4096);
  return {fmt::format("SGLang's default of {} running requests", with_commas(usual)), usual};
}

}  // namespace

SglangLayout sglang_layout(const Query& query, const SglangSettings& s, const Shard& shard) {
  check_sglang_stores(query, s);
  const EngineRules& rules = *query.engine;
  const bool window_pool = has_window_pool(rules, s);
  SglangLayout layout{
      .full = {.page_tokens = s.page_tokens},
      .window = {.holds = PageGroup::Holds::sliding_window, .page_tokens = s.page_tokens},
      .state = {.holds = PageGroup::Holds::state, .state_pages = slots_per_request(rules, s)}};
  Bytes indexer_bytes = 0;
  Count indexers = 0;
  for (int i = 0; i < std::ssize(shard.layers); ++i) {
    const Layer& layer = shard.layers[i];
    for (State state : layer.states) {
      state.recurrent_element_bytes = s.state_element_bytes;
      layout.state.page_bytes = plus(layout.state.page_bytes, state_bytes(state));
    }
    if (!layer.states.empty()) layout.state.layers.push_back(i);
    for (const SideCache& side : layer.side_caches) {
      indexer_bytes = side.width + side.width / 32;  // FP8, with an fp32 scale for 128 values
      ++indexers;
    }
    const auto& attention = layer.attention;
    if (!attention) continue;
    PageGroup& group = window_pool && attention->window ? layout.window : layout.full;
    // A layer that reads another's cache is given one all the same.
    const Bytes bytes = times(std::max<Count>(1, attention->caches),
                              token_bytes(*attention, s.dtype), s.page_tokens);
    if (times(bytes, std::ssize(group.layers)) != group.page_bytes)
      reject_sglang_layout(query, "layers of different widths in one pool");
    group.layers.push_back(i);
    group.page_bytes = plus(group.page_bytes, bytes);
    if (window_pool) group.window = std::max(group.window, attention->window.value_or(0));
    layout.windows_billed_in_full =
        layout.windows_billed_in_full || (attention->window && !window_pool);
  }

  const Count layers = std::ssize(layout.full.layers);
  if (rules.flag("indexer_in_every_layer")) indexers = layers;
  if (layers > 0 && rules.flag("draft_in_fraction")) {
    const Count drafts = s.draft == SglangSettings::Draft::own_layers
                             ? std::ssize(s.model->draft_layers)
                             : Count{s.draft == SglangSettings::Draft::eagle_head ? 1 : 0};
    layout.full.page_bytes = times(layout.full.page_bytes / layers, layers + drafts);
    indexers += drafts;
  }
  layout.full.page_bytes =
      plus(layout.full.page_bytes, times(indexers, indexer_bytes, s.page_tokens));
  // Tokens that have left the window are freed in batches.
  const Tokens eviction = rules.count("window_eviction_tokens");
  const Tokens steps = s.draft == SglangSettings::Draft::none ? 1 : s.draft_tokens;
  layout.window.window += eviction > 0 ? eviction * steps : layout.window.window;
  return layout;
}

SglangPools sglang_pools(const Query& query, const SglangSettings& s, const SglangLayout& layout,
                         Bytes pool_bytes, Tokens length) {
  const auto& [full, window, state, billed_in_full] = layout;
  const StateShare states =
      state.page_bytes > 0 ? state_share(*query.engine, s, state, pool_bytes) : StateShare{};
  const Bytes kv_bytes = std::max<Bytes>(0, pool_bytes - states.bytes);
  const auto fixed_pages =
      window.page_bytes > 0 ? window_pages_for_requests(query, s, window) : std::nullopt;
  const Bytes shared_bytes =
      std::max<Bytes>(0, kv_bytes - times(fixed_pages.value_or(0), window.page_bytes));
  const double page_bytes =
      static_cast<double>(full.page_bytes) +
      (fixed_pages ? 0 : s.window_ratio * static_cast<double>(window.page_bytes));
  const auto room = static_cast<Count>(static_cast<double>(shared_bytes) / page_bytes);
  const Count pages =
      s.max_total_tokens ? std::min(room, *s.max_total_tokens / s.page_tokens) : room;
  const Tokens tokens = times(pages, s.page_tokens);

  SglangPools result{.unused_bytes = scaled(room - pages, page_bytes)};
  Allocation& allocation = result.allocation;
  allocation.logged_tokens = tokens;
  allocation.caps = {request_cap(s, tokens, length)};
  allocation.pools = {{.usable_bytes = times(pages, full.page_bytes), .groups = {full}}};
  if (pages < room)
    allocation.pools[0].name = fmt::format("--max-total-tokens {}", *s.max_total_tokens);
  if (window.page_bytes > 0) {
    const Count window_pages =
        fixed_pages.value_or(static_cast<Count>(static_cast<double>(pages) * s.window_ratio));
    allocation.pools.push_back(
        {"the window pool", times(window_pages, window.page_bytes), {window}});
  }
  if (state.page_bytes > 0)
    allocation.pools.push_back(
        {fmt::format("{} at {} a request", counted(states.slots, "state slot"), state.state_pages),
         times(states.slots, state.page_bytes),
         {state}});

  if (pool_bytes <= 0)
    allocation.refusal =
        "the weights leave no memory for the cache; raise --mem-fraction-static or --tp-size";
  else if (tokens < 2)
    allocation.refusal =
        "no memory is left for tokens; raise --mem-fraction-static, or lower "
        "--max-running-requests or --max-mamba-cache-size";
  else if (state.page_bytes > 0 && states.slots < state.state_pages)
    allocation.refusal = fmt::format(
        "{} cannot serve a request that needs {}; raise "
        "--max-mamba-cache-size or --mamba-full-memory-ratio",
        counted(states.slots, "state slot"), state.state_pages);
  return result;
}

}  // namespace kvplan

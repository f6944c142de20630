#include "engines/llama_cpp/buffers.h"

#include <algorithm>
#include <tuple>

#include "core/cache.h"

namespace kvplan::llama_cpp {
namespace {

using Holds = PageGroup::Holds;

constexpr Bytes kFloatBytes = 4;
constexpr Count kPipelineInputCopies = 4;

Count value_elements(const Attention& attention) {
  return attention.latent ? 0 : times(attention.kv_heads, attention.value_dim);
}

Count widest_value(const Model& model) {
  Count widest = 0;
  for (const Layer& layer : model.layers)
    if (layer.attention) widest = std::max(widest, value_elements(*layer.attention));
  return widest;
}

}  // namespace

Shape::Shape(Tokens total, Count slot_count, bool is_unified, const Settings& settings)
    : total_tokens(total),
      slots(slot_count),
      unified(is_unified),
      cells(round_up(round_up(total, kCellMultiple) / (unified ? 1 : slots), kCellMultiple)),
      micro_batch(std::min(
          {total, settings.batch, settings.micro_batch > 0 ? settings.micro_batch : total})) {
  cells = std::max(cells, kCellMultiple);  // Only more slots than the server takes would get none.
}

Buffers::Buffers(const Model& model, const Shard& shard, const Settings& settings,
                 const CacheDtype& dtype, const EngineRules& rules)
    : flash_attention_(settings.flash_attention),
      mask_cell_bytes_((flash_attention_ ? rules.count("flash_mask_bytes") : kFloatBytes) *
                       (shard.first_stage && shard.last_stage ? 1 : kPipelineInputCopies)),
      logits_for_batch_(settings.embeddings || rules.flag("logits_for_batch")),
      vocabulary_(shard.last_stage ? model.vocabulary : 0),
      hidden_size_(model.hidden_size) {
  // Without flash attention V is stored transposed, as wide in every layer as in the widest.
  const Bytes padded_value_bytes = flash_attention_ ? 0 : dtype.value.bytes(1, widest_value(model));
  const bool hybrid = std::ranges::any_of(model.layers, [](auto& l) { return !l.states.empty(); });
  for (int index = 0; index < std::ssize(shard.layers); ++index) {
    const Layer& layer = shard.layers[index];
    add_work(layer, model, dtype);
    for (const State& state : layer.states)
      add_cache(index,
                {.holds = Holds::state, .page_bytes = times(state_elements(state), kFloatBytes)});
    if (!layer.attention) {
      if (!hybrid) add_cache(index, {.page_bytes = padded_value_bytes});
      continue;
    }
    const Attention& attention = *layer.attention;
    const Count values = value_elements(attention);
    const Bytes cell_bytes = dtype.key.bytes(1, token_elements(attention) - values) +
                             std::max(dtype.value.bytes(1, values), padded_value_bytes);
    const bool windowed = attention.window && !settings.full_windows;
    add_cache(index, {.holds = windowed ? what_it_holds(attention) : Holds::all_tokens,
                      .page_bytes = times(cell_bytes, attention.caches),
                      .window = windowed ? *attention.window : 0});
    for (const SideCache& side : layer.side_caches) {
      // An indexer's cache copies the main one's form, so without a latent it has an unused V.
      const Bytes unused_bytes = attention.latent ? 0 : dtype.value.bytes(1, attention.value_dim);
      add_cache(index, {.page_bytes = entry_bytes(side, dtype) + unused_bytes,
                        .page_tokens = side.tokens_per_entry});
    }
  }
  private_streams_ = rules.lists("private_stream_families", model.family);
}

void Buffers::add_cache(int layer, const PageGroup& part) {
  if (part.page_bytes == 0) return;
  const auto form = [](const PageGroup& p) { return std::tuple(p.holds, p.window, p.page_tokens); };
  auto buffer = std::ranges::find(parts_, form(part), form);
  if (buffer == parts_.end())
    buffer = parts_.insert(buffer, part);
  else
    buffer->page_bytes = plus(buffer->page_bytes, part.page_bytes);
  if (buffer->layers.empty() || buffer->layers.back() != layer) buffer->layers.push_back(layer);
}

void Buffers::add_work(const Layer& layer, const Model& model, const CacheDtype& dtype) {
  const Mlp& mlp = layer.mlp;
  const Count routed = times(mlp.active_experts, 3 * mlp.expert_width + model.hidden_size);
  Count work = std::max(times(3, mlp.width), routed);
  for (const State& state : layer.states) work = std::max(work, times(6, state.conv_channels));
  if (const auto& attention = layer.attention) {
    const Count head = attention->latent ? token_elements(*attention) : attention->key_dim;
    work = std::max(work, times(3, attention->query_heads, head));
    query_heads_ = std::max(query_heads_, attention->query_heads);
    if (!attention->window && (dtype.key.block_bits != 16 || dtype.value.block_bits != 16))
      unpacked_elements_ = std::max(unpacked_elements_, token_elements(*attention));
  }
  widest_work_ = std::max(widest_work_, plus(work, times(3, model.hidden_size)));
}

// In one stream.
Count Buffers::cells(const PageGroup& part, const Shape& shape) const {
  if (part.holds == Holds::state) return shares_cells(shape) ? shape.slots : 1;
  if (part.holds == Holds::all_tokens)
    return round_up(ceil_div(shape.cells, part.page_tokens), kCellMultiple);
  const Tokens windows = times(part.window, shares_cells(shape) ? shape.slots : 1);
  return round_up(std::min(shape.cells, windows + shape.micro_batch), kCellMultiple);
}

Bytes Buffers::cache_bytes(const Shape& shape) const {
  Bytes bytes = 0;
  for (const PageGroup& part : parts_)
    bytes = plus(bytes, times(streams(shape), cells(part, shape), part.page_bytes));
  return bytes;
}

// One buffer serves the whole graph, so it holds the larger of a layer's work and the logits.
Bytes Buffers::compute_bytes(const Shape& shape) const {
  const Tokens tokens = shape.micro_batch;
  Count masked_cells = 0;
  for (const PageGroup& part : parts_)
    if (part.holds != Holds::state) masked_cells += cells(part, shape);
  const Bytes attention_bytes = flash_attention_
                                    ? times(2, unpacked_elements_, shape.cells, streams(shape))
                                    : times(kFloatBytes, query_heads_, shape.cells, tokens);
  const Bytes layer_bytes = plus(times(mask_cell_bytes_, masked_cells, tokens),
                                 times(kFloatBytes, widest_work_, tokens), attention_bytes);
  const Count outputs = logits_for_batch_ ? tokens : std::min(tokens, shape.slots);
  return std::max(layer_bytes, times(kFloatBytes, plus(times(outputs, vocabulary_),
                                                       times(tokens, hidden_size_))));
}

std::vector<Pool> Buffers::pools(const Shape& shape, const std::string& slots_name) const {
  if (shares_cells(shape)) {
    std::vector<Pool> pools;
    pools.reserve(parts_.size());
    for (const PageGroup& part : parts_)
      pools.push_back({part.holds == Holds::state ? slots_name : "the cells that the slots share",
                       times(cells(part, shape), part.page_bytes),
                       {part}});
    return pools;
  }
  // A slot owns its stream however short its conversation, so each stream is a single page.
  Pool pool{slots_name, cache_bytes(shape), parts_};
  for (PageGroup& part : pool.groups) {
    const Count own = cells(part, shape);
    part.page_bytes = times(part.page_bytes, own);
    part.page_tokens = part.holds == Holds::state ? 1 : times(part.page_tokens, own);
    if (part.holds == Holds::sliding_window) part.holds = Holds::chunk;  // a ring never straddles
  }
  return {std::move(pool)};
}

}  // namespace kvplan::llama_cpp

#include "core/sharding.h"

#include <algorithm>

#include "core/errors.h"
#include "core/text.h"
#include "core/weights.h"

namespace kvplan {
namespace {

const Attention* undivided_attention(const Model& model, Count tp) {
  for (const Layer& layer : model.layers) {
    const auto& a = layer.attention;
    if (a && (a->query_heads % tp != 0 || (a->kv_heads % tp != 0 && tp % a->kv_heads != 0)))
      return &*a;
  }
  return nullptr;
}

// Tokens can be divided only among ranks that would otherwise hold copies.
Count ranks_with_copies(const Model& model, Count tp) {
  Count ranks = tp;
  for (const Layer& layer : model.layers)
    if (layer.attention) ranks = std::min(ranks, tp / layer.attention->kv_heads);
  return std::max<Count>(1, ranks);
}

template <typename Works>
std::string sizes_that(const Works& works) {
  std::vector<std::string> sizes;
  for (Count size = 1; size <= 128; ++size)
    if (works(size)) sizes.push_back(std::to_string(size));
  return join(sizes);
}

std::string too_many_stages(Count layers, Count pp) {
  return fmt::format("{} cannot fill {} pipeline stages; use --pp 1 to {}",
                     counted(layers, "layer"), pp, layers);
}

State shard_state(State state, Count tp) {
  if (state.kind == State::Kind::compressor) return state;
  const bool copied_groups = state.groups > 0 && state.groups % tp != 0;
  const Count group_channels = state.group_channels / (copied_groups ? state.groups : tp);
  state.recurrent_elements = ceil_div(state.recurrent_elements, tp);
  state.conv_channels = ceil_div(state.conv_channels - state.group_channels, tp) + group_channels;
  state.group_channels = group_channels;
  state.groups = ceil_div(state.groups, copied_groups ? state.groups : tp);
  return state;
}

OuterParameters shard_outer(const Model& model, const Shard& shard, Count tp) {
  const OuterParameters& whole = model.outer;
  OuterParameters outer;
  if (shard.first_stage) {
    outer.embedding = whole.embedding / tp;
    outer.encoders = whole.encoders / tp;
  }
  if (shard.last_stage) {
    const bool needs_own_copy = whole.head == 0 && !shard.first_stage;
    outer.head = (needs_own_copy ? times(model.vocabulary, model.hidden_size) : whole.head) / tp;
    outer.other = whole.other;
  }
  return outer;
}

}  // namespace

std::vector<Count> stage_layer_counts(Count layers, Count pp, Leftovers leftovers) {
  if (pp > layers) reject("{}", too_many_stages(layers, pp));
  std::vector<Count> counts(pp, layers / pp);
  const Count last = leftovers == Leftovers::before_last_stage ? pp - 2 : pp - 1;
  for (Count i = 0; i < layers % pp; ++i)
    ++counts[leftovers == Leftovers::first_stages ? i : last - i];
  return counts;
}

std::optional<std::string> split_problem(const Model& model, const Parallel& parallel) {
  if (const Attention* a = undivided_attention(model, parallel.tp))
    return fmt::format("{} and {} cannot be split over {} GPUs; use --tp {}",
                       counted(a->query_heads, "query head"), counted(a->kv_heads, "KV head"),
                       parallel.tp,
                       sizes_that([&](Count tp) { return !undivided_attention(model, tp); }));
  if (parallel.pp > std::ssize(model.layers))
    return too_many_stages(std::ssize(model.layers), parallel.pp);
  if (parallel.dcp == 1) return std::nullopt;
  const Count ranks = ranks_with_copies(model, parallel.tp);
  if (ranks % parallel.dcp != 0)
    return fmt::format(
        "--dcp {} must divide the number of ranks that hold the same KV head; at --tp {} use "
        "--dcp {}",
        parallel.dcp, parallel.tp, sizes_that([&](Count dcp) { return ranks % dcp == 0; }));
  return std::nullopt;
}

Layer shard_layer(const Layer& layer, const Parallel& parallel) {
  const Count tp = parallel.tp;
  Layer part = layer;
  LayerParameters& p = part.parameters;
  p.mixer /= tp;
  p.mlp /= times(tp, parallel.mlp_replicas);
  p.experts /= times(tp, parallel.expert_replicas);
  if (auto& attention = part.attention) {
    p.key_value /= std::min(tp, attention->kv_heads);
    attention->query_heads = ceil_div(attention->query_heads, tp);
    attention->kv_heads = ceil_div(attention->kv_heads, tp);
  } else {
    p.key_value /= tp;
  }
  for (State& state : part.states) state = shard_state(state, tp);
  return part;
}

std::vector<Shard> shard_model(const Model& model, const Parallel& parallel,
                               const std::vector<Count>& stage_layers) {
  if (const auto problem = split_problem(model, parallel)) reject("{}", *problem);
  const double correction = weights_correction(model);
  std::vector<Shard> shards(stage_layers.size());
  std::size_t next = 0;
  for (std::size_t stage = 0; stage < shards.size(); ++stage) {
    Shard& shard = shards[stage];
    shard.first_stage = stage == 0;
    shard.last_stage = stage + 1 == shards.size();
    shard.outer = shard_outer(model, shard, parallel.tp);
    Bytes bytes = outer_bytes(shard.outer, model.weight_format);
    shard.layers.reserve(stage_layers[stage]);
    for (Count i = 0; i < stage_layers[stage]; ++i) {
      shard.layers.push_back(shard_layer(model.layers.at(next++), parallel));
      bytes = plus(bytes, layer_bytes(shard.layers.back().parameters, model.weight_format));
    }
    shard.weights_bytes = scaled(bytes, correction);
  }
  return shards;
}

}  // namespace kvplan

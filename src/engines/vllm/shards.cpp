#include <algorithm>

#include "core/weights.h"
#include "engines/torch/served_weights.h"
#include "engines/vllm/settings.h"

namespace kvplan {
namespace {

// Where whole experts do not divide evenly, the first ranks hold one more.
Bytes spare_expert_bytes(const Model& model, const Shard& shard, const Parallel& parallel) {
  const Count ranks = times(parallel.tp, parallel.expert_replicas);
  LayerParameters spare;
  for (const Layer& layer : shard.layers)
    if (const Count experts = layer.mlp.experts; experts > 0)
      spare.experts = plus(
          spare.experts,
          scaled(layer.parameters.experts, ratio(round_up(experts, ranks) - experts, experts)));
  return scaled(layer_bytes(spare, model.weight_format), weights_correction(model));
}

// Every slot holds two matrices for each projection, as long as its input and its output.
Bytes lora_bytes(const VllmSettings& settings, const Shard& shard) {
  const Count hidden = settings.model->hidden_size;
  const Count tp = settings.parallel.tp;
  const Count expert_ranks = times(tp, settings.parallel.expert_replicas);
  const auto gated_mlp = [&](Count width) { return width > 0 ? times(3, plus(hidden, width)) : 0; };
  Count sides = 0;
  for (const Layer& layer : shard.layers) {
    const Mlp& mlp = layer.mlp;
    const Count experts =
        settings.expert_parallel
            ? times(ceil_div(mlp.experts, expert_ranks), gated_mlp(mlp.expert_width))
            : times(mlp.experts, gated_mlp(mlp.expert_width / expert_ranks));
    sides = plus(sides, gated_mlp(mlp.width / tp), experts);
    if (const auto& a = layer.attention)
      sides = plus(sides, times(4, hidden),
                   times(plus(a->query_heads, a->kv_heads), plus(a->key_dim, a->value_dim)));
  }
  const Count tables = (shard.first_stage ? 1 : 0) + (shard.last_stage ? 1 : 0);
  sides = plus(sides, times(tables, plus(settings.model->vocabulary, hidden)));
  return times(sides, settings.lora_slots, settings.lora_rank, settings.element_bytes);
}

// Only layers go to the host, not the embedding or the head.
Bytes offloaded_bytes(const VllmSettings& settings, const Shard& shard) {
  const Bytes outer = outer_bytes(shard.outer, settings.model->weight_format);
  return std::min(settings.offloaded_bytes, std::max<Bytes>(0, shard.weights_bytes - outer));
}

void add_draft(Shard& last, const VllmSettings& settings) {
  const Model& model = *settings.model;
  if (settings.draft == VllmSettings::Draft::eagle_head) {
    Layer head{.attention = shard_layer(model.layers.front(), settings.parallel).attention};
    if (head.attention) {
      head.attention->window.reset();
      head.attention->chunked = false;
    }
    last.layers.push_back(head);
    last.weights_bytes = plus(last.weights_bytes, eagle_head_bytes(model) / settings.parallel.tp);
    return;
  }
  for (const Layer& draft : model.draft_layers) {
    last.layers.push_back(shard_layer(draft, settings.parallel));
    last.weights_bytes =
        plus(last.weights_bytes, layer_bytes(last.layers.back().parameters, model.weight_format));
  }
}

}  // namespace

std::vector<Shard> vllm_shards(const VllmSettings& settings) {
  const Model& model = *settings.model;
  std::vector<Shard> shards = shard_model(model, settings.parallel, settings.stage_layers);
  if (settings.expert_parallel)
    for (Shard& shard : shards)
      shard.weights_bytes =
          plus(shard.weights_bytes, spare_expert_bytes(model, shard, settings.parallel));
  if (settings.encoders_copied) {
    Shard& first = shards.front();
    const OuterParameters copies{.encoders = model.outer.encoders - first.outer.encoders};
    first.weights_bytes = plus(first.weights_bytes, outer_bytes(copies, model.weight_format));
  }
  for (Shard& shard : shards) {
    shard.weights_bytes -= offloaded_bytes(settings, shard);
    if (settings.lora_slots > 0)
      shard.weights_bytes = plus(shard.weights_bytes, lora_bytes(settings, shard));
  }
  if (settings.draft != VllmSettings::Draft::none) add_draft(shards.back(), settings);
  return shards;
}

}  // namespace kvplan

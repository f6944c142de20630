#include "core/weights.h"
#include "engines/vllm_settings.h"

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
  if (!settings.draft_layers) return shards;
  Shard& last = shards.back();
  for (const Layer& draft : model.draft_layers) {
    last.layers.push_back(shard_layer(draft, settings.parallel));
    last.weights_bytes =
        plus(last.weights_bytes, layer_bytes(last.layers.back().parameters, model.weight_format));
  }
  return shards;
}

}  // namespace kvplan

#include "core/speed.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/cache.h"
#include "core/errors.h"
#include "core/weights.h"

namespace kvplan {
namespace {

// docs/speed.md gives the origin of each constant.
constexpr double kStreamShareOfPeak = 0.90;
constexpr double kReadCeilingShareOfPeak = 0.94;
constexpr double kComputeShareOfPeak = 0.60;
constexpr double kLinkShareOfBandwidth = 0.10;
constexpr double kLayerLaunchMs = 0.045;
constexpr double kExpertRoutingMs = 0.055;
constexpr double kCollectiveMs = 0.015;

// What one GPU does for one kind of kernel in a step.
struct Work {
  double bytes = 0;
  double flops = 0;
};

struct Rates {
  double bytes_per_ms = 0;
  double flops_per_ms = 0;  // 0 where unknown
  double ms(const Work& work) const {
    return std::max(work.bytes / bytes_per_ms, flops_per_ms > 0 ? work.flops / flops_per_ms : 0);
  }
};

struct Step {
  Work weights;
  Work cache;
  double optional_weight_bytes = 0;  // experts that a batch which routes alike would not touch
  double fixed_ms = 0;
};

double real(Count value) { return static_cast<double>(value); }

// For one conversation.
Work cache_work(const Layer& layer, const Deployment& deployment, Tokens length) {
  Work work;
  const auto& attention = layer.attention;
  const Tokens selected = attention ? attention->selected_tokens.value_or(length) : length;
  double flops_per_row = 0;
  if (attention) {
    const auto& latent = attention->latent;
    const Count width =
        latent ? 2 * latent->rank + latent->rope_dim : attention->key_dim + attention->value_dim;
    flops_per_row = 2 * real(attention->query_heads) * real(width) * real(deployment.parallel.dcp);
    const double rows = real(std::min({length, attention->window.value_or(length), selected})) *
                        real(std::max<Count>(1, attention->caches));
    work = {rows * real(token_bytes(*attention, deployment.dtype)), rows * flops_per_row};
  }
  for (const SideCache& side : layer.side_caches) {
    const bool attended = side.kind == SideCache::Kind::compressed;
    const Count entries = ceil_div(length, side.tokens_per_entry);
    const double rows = real(attended ? std::min(entries, selected) : entries);
    work.bytes += rows * real(entry_bytes(side, deployment.dtype));
    if (attended) work.flops += rows * flops_per_row;
  }
  work.bytes /= real(deployment.parallel.dcp);
  work.flops /= real(deployment.parallel.dcp);
  for (const State& state : layer.states) work.bytes += 2 * real(state_bytes(state));  // rewritten
  return work;
}

Step layer_step(const Layer& whole, const Deployment& deployment, double batch, Tokens length) {
  const Parallel& parallel = deployment.parallel;
  const WeightFormat& format = deployment.model->weight_format;
  const Layer layer = shard_layer(whole, parallel);
  LayerParameters dense = layer.parameters;
  const double experts = real(std::exchange(dense.experts, 0));
  const Work cache = cache_work(layer, deployment, length);
  Step step{.weights = {real(layer_bytes(dense, format)),
                        2 * batch * real(dense.mixer + dense.key_value + dense.mlp)},
            .cache = {batch * cache.bytes, batch * cache.flops}};
  // A layer has a mixing half and an MLP half, and some hybrids' layers only one of them.
  const double halves = (dense.mixer > 0 ? 1 : 0) + (dense.mlp > 0 || experts > 0 ? 1 : 0);
  const bool collective = parallel.tp > 1 || parallel.expert_replicas > 1;
  step.fixed_ms = halves * (kLayerLaunchMs / 2 + (collective ? kCollectiveMs : 0));
  if (layer.mlp.experts > 0) {
    const double chosen = ratio(layer.mlp.active_experts, layer.mlp.experts);
    const double tokens = batch * real(parallel.expert_replicas);
    const double touched = 1 - std::pow(1 - chosen, tokens);  // under uniform routing
    const double expert_bytes = experts * format.expert_bits / 8;
    step.weights.bytes += touched * expert_bytes;
    step.optional_weight_bytes = (touched - chosen) * expert_bytes;
    step.weights.flops += 2 * tokens * chosen * experts;
    step.fixed_ms += kExpertRoutingMs;
  }
  return step;
}

// A token passes through every stage in turn, so all layers count, each for its stage's batch.
Step whole_step(const Deployment& deployment, double batch, Tokens length) {
  const Model& model = *deployment.model;
  const bool tied = model.outer.head == 0;
  const double head = ratio(tied ? times(model.vocabulary, model.hidden_size) : model.outer.head,
                            deployment.parallel.tp);
  const WeightFormat& format = model.weight_format;
  Step total{
      .weights = {head * (tied ? format.embedding_bits : format.head_bits) / 8, 2 * batch * head}};
  Step step;
  const Layer* previous = nullptr;
  for (const Layer& layer : model.layers) {
    if (!previous || layer != *previous) step = layer_step(layer, deployment, batch, length);
    previous = &layer;
    total.weights = {total.weights.bytes + step.weights.bytes,
                     total.weights.flops + step.weights.flops};
    total.cache = {total.cache.bytes + step.cache.bytes, total.cache.flops + step.cache.flops};
    total.optional_weight_bytes += step.optional_weight_bytes;
    total.fixed_ms += step.fixed_ms;
  }
  const double correction = weights_correction(model);
  total.weights.bytes *= correction;
  total.optional_weight_bytes *= correction;
  return total;
}

// Two all-reduces a layer, each sending and receiving the batch's 16-bit activations.
double collective_bytes(const Deployment& deployment, double batch) {
  const Model& model = *deployment.model;
  const double others = 1 - 1 / real(deployment.parallel.tp);
  return 2 * real(std::ssize(model.layers)) * 2 * others * batch * real(model.hidden_size) * 2;
}

}  // namespace

void require_speed(const Deployment& deployment, const Gpu& gpu, std::string_view limit) {
  if (deployment.uses_host_memory)
    reject("{} cannot be judged while weights are in host memory", limit);
  if (!gpu.measured_bandwidth_gb_s && !gpu.bandwidth_gb_s)
    reject("{} needs the GPU's bandwidth; use a GPU preset that has bandwidth_gb_s", limit);
}

std::optional<Speed> decode_speed(const Deployment& deployment, const Gpu& gpu, Count conversations,
                                  Tokens length) {
  const auto& measured = gpu.measured_bandwidth_gb_s;
  if ((!measured && !gpu.bandwidth_gb_s) || deployment.uses_host_memory) return std::nullopt;
  const Rates peak{1e6 * (measured ? *measured : *gpu.bandwidth_gb_s),
                   1e9 * gpu.tflops.value_or(0)};
  const Rates sustained{
      peak.bytes_per_ms * kStreamShareOfPeak / (measured ? kReadCeilingShareOfPeak : 1),
      peak.flops_per_ms * kComputeShareOfPeak};

  const Parallel& parallel = deployment.parallel;
  const double batch = real(ceil_div(conversations, times(parallel.dp, parallel.pp)));
  const Step step = whole_step(deployment, batch, length);

  // Narrow weights may run on faster tensor cores: the floor assumes so, the estimate only for fp8.
  const WeightFormat& format = deployment.model->weight_format;
  const double best_gain = std::max(1.0, 16 / std::min(format.mlp_bits, format.expert_bits));
  const bool fp8_cores = format.name == "fp8" && gpu.compute_capability.value_or(0) >= 89;
  const Work least{step.weights.bytes - step.optional_weight_bytes + step.cache.bytes,
                   (step.weights.flops + step.cache.flops / 2) / best_gain};

  Speed speed{
      .conversations = conversations, .floor_ms = peak.ms(least), .fixed_ms = step.fixed_ms};
  speed.expected_ms =
      sustained.ms({step.weights.bytes, step.weights.flops / (fp8_cores ? 2 : 1)}) +
      sustained.ms(step.cache) + step.fixed_ms +
      collective_bytes(deployment, batch) / (peak.bytes_per_ms * kLinkShareOfBandwidth);
  speed.tokens_per_second = 1000 * real(conversations) / speed.expected_ms;
  speed.cache_share = step.cache.bytes / (step.cache.bytes + step.weights.bytes);
  return speed;
}

}  // namespace kvplan

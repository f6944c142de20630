#include "engines/torch/overhead.h"

#include <algorithm>

namespace kvplan {
namespace {

constexpr Bytes kActivationBytes = 2;

// Ranks that one all-reduce or all-to-all spans.
Count collective_ranks(const Parallel& parallel) {
  return times(parallel.tp, parallel.expert_replicas);
}

Bytes expert_padding_bytes(const Model& model, const Layer& layer, const Parallel& parallel) {
  constexpr Count kHiddenTile = 256;
  constexpr Count kWidthTile = 128;
  const Count width = ceil_div(layer.mlp.expert_width, parallel.tp);
  if (width == 0 || model.hidden_size == 0) return 0;
  const double growth = ratio(round_up(model.hidden_size, kHiddenTile), model.hidden_size) *
                        ratio(round_up(width, kWidthTile), width);
  return scaled(layer.parameters.experts, (growth - 1) * model.weight_format.expert_bits / 8);
}

}  // namespace

Estimate largest(std::initializer_list<Estimate> phases) {
  Bytes least = 0;
  Bytes bytes = 0;
  Bytes most = 0;
  for (const Estimate& phase : phases) {
    least = std::max(least, phase.bytes - phase.under_bytes);
    bytes = std::max(bytes, phase.bytes);
    most = std::max(most, plus(phase.bytes, phase.over_bytes));
  }
  return {bytes, bytes - least, most - bytes};
}

Bytes forward_bytes_per_token(const Model& model, const Shard& shard, const Parallel& parallel) {
  Count widest = 0;
  for (const Layer& layer : shard.layers) {
    // Gate, up and their product.
    widest = std::max(widest, times(3, ceil_div(layer.mlp.width, parallel.tp)));
    if (const auto& heads = layer.attention)
      widest = std::max(widest, times(plus(heads->query_heads, heads->kv_heads),
                                      plus(heads->key_dim, heads->value_dim)));
    for (const State& state : layer.states)
      widest = std::max(widest, times(3, state.conv_channels));
  }
  return times(plus(widest, times(4, model.hidden_size)), kActivationBytes);
}

Bytes expert_bytes_per_token(const Model& model, const Shard& shard, const Parallel& parallel) {
  Count widest = 0;
  for (const Layer& layer : shard.layers) {
    const Count width = ceil_div(layer.mlp.expert_width, collective_ranks(parallel));
    const Count both =
        plus(std::max(times(2, width), model.hidden_size), std::max(width, model.hidden_size));
    widest = std::max(widest, times(layer.mlp.active_experts, both));
  }
  // Replicas that share experts gather one another's tokens.
  return times(widest, parallel.expert_replicas, kActivationBytes);
}

Bytes decompressed_bytes_per_token(const Shard& shard) {
  for (const Layer& layer : shard.layers)
    if (const auto& heads = layer.attention; heads && heads->latent && !heads->window)
      return times(heads->query_heads, plus(heads->key_dim, heads->value_dim), kActivationBytes);
  return 0;
}

Bytes repacking_bytes(const Model& model, const Shard& shard, const Parallel& parallel) {
  const Bytes decompressed = decompressed_bytes_per_token(shard);
  const bool tiled = model.weight_format.name == "mxfp4";
  Bytes bytes = 0;
  for (const Layer& layer : shard.layers) {
    if (tiled) bytes = plus(bytes, expert_padding_bytes(model, layer, parallel));
    if (layer.attention && layer.attention->latent)
      bytes = plus(bytes, times(layer.attention->latent->rank, decompressed));
  }
  return bytes;
}

Estimate graph_memory(const Shard& shard, Count graphs) {
  constexpr Bytes kBytesPerLayer = 150 * kKiB;
  const Bytes bytes = times(graphs, std::ssize(shard.layers), kBytesPerLayer);
  return {bytes, scaled(bytes, 0.5), bytes};
}

bool is_datacenter_blackwell(const Gpu& gpu) {
  return gpu.compute_capability.value_or(0) / 10 == 10;
}

bool has_nvswitch(const Gpu& gpu) {
  return gpu.compute_capability == 90 || is_datacenter_blackwell(gpu);
}

Estimate collective_memory(const Gpu& gpu, const Parallel& parallel, Bytes nvswitch_bytes) {
  const Count ranks = collective_ranks(parallel);
  if (ranks == 1) return {};
  if (has_nvswitch(gpu)) return {nvswitch_bytes, scaled(nvswitch_bytes, 0.4), 512 * kMiB};
  if (ranks == 2) return {0, 0, kGiB};  // A pair adds nothing to its communicator.
  // The rest depends on links that a card's name does not tell. Cards with only PCIe have few
  // channels, and logs of four RTX 3090s show next to nothing.
  constexpr Bytes kMostBytes = 1774 * kMiB;
  const int capability = gpu.compute_capability.value_or(80);
  const Bytes bytes = (gpu.amd || capability == 70 || capability == 80 ? 750 : 100) * kMiB;
  return {bytes, bytes, kMostBytes - bytes};
}

}  // namespace kvplan

#include "engines/torch/process_memory.h"

#include <algorithm>
#include <cmath>

#include "engines/torch/overhead.h"

namespace kvplan {
namespace {

// PyTorch gives a tensor of 10 MiB or more whole pages of 2 MiB.
Bytes allocator_padding(Count parameters, double bits) {
  const Bytes bytes = times(parameters, static_cast<Count>(bits)) / 8;  // without the scales
  return bytes < 10 * kMiB ? 0 : round_up(bytes, 2 * kMiB) - bytes;
}

Bytes layer_padding(const Model& model, const Layer& layer, const Parallel& parallel) {
  const WeightFormat& format = model.weight_format;
  const Count mlp =
      times(model.hidden_size, layer.mlp.width) / times(parallel.tp, parallel.mlp_replicas);
  const Bytes padding = plus(allocator_padding(times(2, mlp), format.mlp_bits),
                             allocator_padding(mlp, format.mlp_bits));
  const auto& a = layer.attention;
  if (!a || a->latent) return padding;
  const Count head = times(model.hidden_size, a->key_dim);
  return plus(padding,
              allocator_padding(times(head, a->query_heads + 2 * a->kv_heads), format.mixer_bits),
              allocator_padding(times(head, a->query_heads), format.mixer_bits));
}

}  // namespace

// A context reserves stack for every thread that the card can run, so it grows with the card.
Bytes gpu_context_bytes(const Gpu& gpu) {
  const int generation = gpu.compute_capability.value_or(0) / 10;
  if (gpu.amd || generation == 9) return 640 * kMiB;
  if (generation == 10) return 790 * kMiB;
  return gpu.bandwidth_gb_s.value_or(1000) < 700 ? 330 * kMiB : 480 * kMiB;
}

// Buffers come with each channel and peer, and NVLink has many more channels than PCIe.
Bytes communicator_bytes(const Gpu& gpu, Count ranks) {
  if (ranks == 1) return 0;
  const double doublings = std::log2(static_cast<double>(std::min<Count>(ranks, 8)));
  const Bytes hopper_bytes = 300 * kMiB + scaled(480 * kMiB, doublings);
  const int capability = gpu.compute_capability.value_or(0);
  if (gpu.amd) return scaled(1300 * kMiB, doublings);
  if (capability / 10 == 10) return scaled(hopper_bytes, 1.7);
  if (capability == 90) return hopper_bytes;
  return capability == 80 || capability == 70 ? hopper_bytes / 2 : 100 * kMiB;
}

Bytes allocator_padding_bytes(const Model& model, const Shard& shard, const Parallel& parallel) {
  Bytes padding = 0;
  Bytes each = 0;
  const Layer* previous = nullptr;
  for (const Layer& layer : shard.layers) {
    if (!previous || layer.mlp != previous->mlp || layer.attention != previous->attention)
      each = layer_padding(model, layer, parallel);
    padding = plus(padding, each);
    previous = &layer;
  }
  return padding;
}

Bytes loading_bytes(const Model& model, const Shard& shard, const Parallel& parallel) {
  if (model.weights_given) return 0;
  Count rotary_dim = 0;
  for (const Layer& layer : shard.layers)
    if (const auto& a = layer.attention) rotary_dim = a->latent ? a->latent->rope_dim : a->key_dim;
  // Models that name millions of positions rotate only part of a head, or few of their layers.
  const Tokens positions = std::min<Tokens>(model.max_context.value_or(0), 131'072);
  return plus(allocator_padding_bytes(model, shard, parallel),
              repacking_bytes(model, shard, parallel), times(positions, rotary_dim, 4));
}

}  // namespace kvplan

#pragma once

#include <initializer_list>

#include "core/gpu.h"
#include "core/sharding.h"

namespace kvplan {

// What PyTorch engines hold beside weights and cache, on one GPU. docs/accuracy.md has the
// evidence.

// Bytes, and how far the truth may lie under and over them.
struct Estimate {
  Bytes bytes = 0;
  Bytes under_bytes = 0;
  Bytes over_bytes = 0;
};
inline Estimate give_or_take(Bytes bytes, double share) {
  return {bytes, scaled(bytes, share), scaled(bytes, share)};
}

// The peak of phases that never overlap.
Estimate largest(std::initializer_list<Estimate> phases);

// The widest layer's temporaries, and the residual stream, for one token in 16 bits.
Bytes forward_bytes_per_token(const Model& model, const Shard& shard, const Parallel& parallel);

// The two buffers that routed experts compute in, for one token in 16 bits.
Bytes expert_bytes_per_token(const Model& model, const Shard& shard, const Parallel& parallel);

// One token's keys and values, decompressed from a latent for prefill. 0 without MLA, and for
// DeepSeek V4's windowed latent, which attention reads as it is.
Bytes decompressed_bytes_per_token(const Shard& shard);

// What kernels add to a checkpoint: MLA's absorbed projections, and the padding of MXFP4 experts.
Bytes repacking_bytes(const Model& model, const Shard& shard, const Parallel& parallel);

// `graphs` CUDA graphs, each of the whole forward pass.
Estimate graph_memory(const Shard& shard, Count graphs);

bool is_datacenter_blackwell(const Gpu& gpu);

// Whether cards of this kind usually sit on an NVSwitch, where collectives map multicast buffers.
bool has_nvswitch(const Gpu& gpu);

// Buffers that the first collective allocates; `nvswitch_bytes` is their size on such a switch.
Estimate collective_memory(const Gpu& gpu, const Parallel& parallel, Bytes nvswitch_bytes);

}  // namespace kvplan

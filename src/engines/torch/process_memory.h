#pragma once

#include "core/gpu.h"
#include "core/sharding.h"

// What a PyTorch process holds on a GPU before it has run anything. The figures are the card's
// total less "avail mem" in public SGLang logs.

namespace kvplan {

Bytes gpu_context_bytes(const Gpu& gpu);

// NCCL and the custom all-reduce, for `ranks` GPUs that work as one.
Bytes communicator_bytes(const Gpu& gpu, Count ranks);

// What PyTorch's allocator adds to a shard's tensors.
Bytes allocator_padding_bytes(const Model& model, const Shard& shard, const Parallel& parallel);

// What loading adds to a shard's weights: that, repacking, and a rotary table in fp32. Weights
// that the user gave are taken as loaded.
Bytes loading_bytes(const Model& model, const Shard& shard, const Parallel& parallel);

}  // namespace kvplan

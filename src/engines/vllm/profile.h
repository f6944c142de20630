#pragma once

#include "engines/torch/overhead.h"
#include "engines/vllm/settings.h"

namespace kvplan {

// One GPU's memory beside the cache, as vLLM's start-up would measure it.
struct VllmProfile {
  Estimate weights;
  Estimate activations;
  Estimate graphs;
  Estimate collectives;
  Estimate runtime;
  Bytes pinned_bytes = 0;  // freed, but perhaps still charged
};
VllmProfile vllm_profile(const Query& query, const VllmSettings& settings, const Shard& shard);

}  // namespace kvplan

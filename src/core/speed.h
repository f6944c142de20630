#pragma once

#include <optional>

#include "core/deployment.h"
#include "core/gpu.h"

namespace kvplan {

// One decode step: a token for every conversation.
struct Speed {
  Count conversations = 0;  // over all replicas
  double floor_ms = 0;      // the roofline: nothing can be faster
  double expected_ms = 0;
  double fixed_ms = 0;  // the part of that for launches and collectives, whatever the load
  double tokens_per_second = 0;
  double cache_share = 0;  // of the bytes read
};

// Throws InputError where decode_speed() has no answer, so that `limit` cannot be judged.
void require_speed(const Deployment& deployment, const Gpu& gpu, std::string_view limit);

// Nothing where the GPU's bandwidth is unknown, or layers run on the CPU.
std::optional<Speed> decode_speed(const Deployment& deployment, const Gpu& gpu, Count conversations,
                                  Tokens length);

}  // namespace kvplan

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/gpu.h"
#include "verify/device.h"

namespace kvplan {

// The card as a plan needs it: its own name and memory, and the datasheet figures of the preset
// that describes it, if one does. Only then does the result have a `name`.
Gpu gpu_of(const CardInfo& card, const std::vector<Gpu>& presets);

// The terms on which a card may be filled.
struct Admission {
  Bytes memory_bytes = 0;  // to plan for
  // Free memory to stay above, where others use it too. Without it, the card is ours alone.
  std::optional<Bytes> keep_free_bytes;
  std::optional<std::string> note;
};

// `given_bytes` is --memory. Throws UnavailableError where filling the card could harm other work.
Admission admit(const CardInfo& card, Bytes free_bytes, std::optional<Bytes> given_bytes,
                const Limits& limits);

}  // namespace kvplan

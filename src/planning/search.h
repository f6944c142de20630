#pragma once

#include <optional>

#include "core/units.h"

namespace kvplan {

// The largest value from `least` to `most` that passes, where smaller values pass more easily.
template <typename Passes>
std::optional<Count> largest_passing(Count least, Count most, const Passes& passes) {
  if (least > most) return std::nullopt;
  if (passes(most)) return most;
  Count passing = least - 1;
  for (Count failing = most; failing - passing > 1;) {
    const Count middle = passing + (failing - passing) / 2;
    (passes(middle) ? passing : failing) = middle;
  }
  return passing >= least ? std::optional(passing) : std::nullopt;
}

}  // namespace kvplan

#pragma once

#include <algorithm>
#include <optional>

#include "core/units.h"

namespace kvplan {

// The largest value from `least` to `most` that passes, where smaller values pass more easily.
// A `guess` that is right takes two trials, and one that is wrong wastes them.
template <typename Passes>
std::optional<Count> largest_passing(Count least, Count most, Count guess, const Passes& passes) {
  if (least > most) return std::nullopt;
  Count passing = least - 1;
  Count failing = most + 1;
  guess = std::clamp(guess, least, most);
  while (failing - passing > 1) {
    Count value = passing + (failing - passing) / 2;
    for (const Count preferred : {guess + 1, guess})
      if (passing < preferred && preferred < failing) value = preferred;
    (passes(value) ? passing : failing) = value;
  }
  return passing >= least ? std::optional(passing) : std::nullopt;
}

template <typename Passes>
std::optional<Count> largest_passing(Count least, Count most, const Passes& passes) {
  return largest_passing(least, most, most, passes);
}

// The same where larger values pass more easily.
template <typename Passes>
std::optional<Count> smallest_passing(Count least, Count most, Count guess, const Passes& passes) {
  const auto negated = largest_passing(-most, -least, -guess, [&](Count n) { return passes(-n); });
  return negated ? std::optional(-*negated) : std::nullopt;
}

}  // namespace kvplan

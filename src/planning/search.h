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
  const auto trial = [&](Count value) {
    if (passing < value && value < failing) (passes(value) ? passing : failing) = value;
  };
  guess = std::clamp(guess, least, most);
  trial(guess);
  trial(guess + 1);
  while (failing - passing > 1) trial(passing + (failing - passing) / 2);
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

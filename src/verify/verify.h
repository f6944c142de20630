#pragma once

#include <optional>
#include <string_view>

#include "verify/local_card.h"
#include "verify/measurement.h"

namespace kvplan {

// The slowest pure read that a healthy card gives.
struct BandwidthFloor {
  double value = 0;
  bool share_of_peak = false;  // or else GB/s

  // Throws InputError for a share of a peak that is unknown.
  double gb_s(const Gpu& gpu) const;
};
BandwidthFloor parse_bandwidth_floor(std::string_view text);  // "90%", "0.9", "3000GB/s"

struct VerifySettings {
  Admission admission;
  Limits limits;
  std::optional<BandwidthFloor> floor;
  Progress progress = [](std::string_view, double) {};
};

// Holds a plan for this card against the card. All memory is free again when it returns or throws.
Verification verify(const Plan& plan, Device& device, const VerifySettings& settings);

}  // namespace kvplan

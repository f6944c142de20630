#pragma once

#include <optional>
#include <string>
#include <vector>

#include "planning/plan.h"

namespace kvplan {

// One card with one cache type.
struct Offer {
  Query query;                  // with conversations; the split is left to the search
  std::optional<double> price;  // of one GPU for an hour
};

struct SearchLimits {
  Count max_gpus = 64;
  Count top = 10;
  std::vector<Count> tp, pp, dp, dcp;  // the sizes to try; where empty, the usual ones
};

struct HardwareOption {
  std::size_t offer = 0;
  Plan plan;  // from evaluate(); its query holds the split
  Count gpus = 0;
  std::optional<double> cost;  // for an hour
  bool crosses_nodes = false;  // GPUs of different nodes exchange data in every step
};

struct HardwareSearch {
  struct Unjudged {
    std::size_t offer = 0;
    std::string reason;
  };
  std::vector<HardwareOption> options;  // best first
  std::vector<Unjudged> unjudged;       // offers that the engine or a missing figure rules out
  std::optional<Plan> nearest;  // the best seen of what does not fit, or else of what is ruled out
  Count fewest_gpus = kMaxTokens;  // that weights and caches alone need, on the largest card
};

// Ranks by cost where there are prices, else by GPU count. Of several cards each offer gives its
// best split; of a single card every split is listed, with the fewest replicas that suffice.
HardwareSearch search_hardware(const std::vector<Offer>& offers, const SearchLimits& limits);

}  // namespace kvplan

#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/units.h"

namespace kvplan {

// What a check demands. All of it must hold at once.
struct Requirements {
  std::optional<Count> conversations;
  std::optional<Tokens> context;
  std::optional<double> headroom;  // share of the pool left free
  std::optional<double> tpot_ms;
};

// What a baseline keeps of one check.
struct Snapshot {
  std::string name;
  Count conversations = 0;                      // at the low end
  std::map<std::string, std::string> settings;  // "engine": "vllm 0.19.0"
  std::map<std::string, Bytes> ledger;          // by line
  bool operator==(const Snapshot&) const = default;
};
using Baseline = std::vector<Snapshot>;

}  // namespace kvplan

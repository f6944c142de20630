#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/gate.h"
#include "planning/plan.h"

namespace kvplan {

Snapshot take_snapshot(const std::string& name, const Plan& plan);

// How one check differs from its baseline.
struct Drift {
  struct Move {
    std::string line;
    Bytes before_bytes = 0;
    Bytes after_bytes = 0;
  };
  struct Setting {
    std::string name;
    std::string before;
    std::string after;
  };
  std::optional<Count> before;  // absent for a check that the baseline lacks
  Count after = 0;
  std::vector<Move> moves;  // causes, weightiest first; the pool that results comes last
  std::vector<Setting> settings;
  bool holds = true;
};

struct BaselineComparison {
  double max_drop = 0;
  std::vector<Drift> drifts;         // one for each present check, in order
  std::vector<std::string> removed;  // checks that only the baseline has
};

// Adding or removing checks passes. Doing both at once fails the added ones, since a renamed check
// would otherwise escape its baseline. Throws InputError where no check is in both.
BaselineComparison compare_with_baseline(const Baseline& baseline, const Baseline& present,
                                         double max_drop);

}  // namespace kvplan

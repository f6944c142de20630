#pragma once

#include <vector>

#include "planning/hardware_search.h"

namespace kvplan {

// Walks the splits of one offer from the fewest GPUs up, and skips what cannot fit.
class SplitWalk {
 public:
  // Throws InputError where the offer cannot be evaluated at all.
  SplitWalk(const Query& query, const SearchLimits& limits);

  // The GPUs of the next split; nothing when none is left.
  std::optional<Count> next_gpus() const;

  // Evaluates the next split; nothing where the engine rejects it. A replica's shape is not tried
  // again once it has fitted. The plan of a split that does not fit may be only a sketch.
  std::optional<Plan> step();

  const Plan& unsplit() const { return unsplit_; }

  // That weights and caches alone need, however they are split.
  Count fewest_gpus() const { return fewest_gpus_; }

  // Why the engine rejected a split, as long as it has accepted none.
  std::optional<std::string> rejection() const { return accepted_ ? std::nullopt : rejection_; }

 private:
  struct Shape {
    Count tp = 1;
    Count pp = 1;
    Count dcp = 1;
    Count dp = 1;  // the next to try
    Count gpus() const { return tp * pp * dp; }
  };
  void queue(Shape shape, Count least_dp);
  std::optional<Count> replicas_worth_trying(const Shape& shape,
                                             const std::optional<Plan>& plan) const;

  Plan unsplit_;
  double certain_share_;
  Count fewest_gpus_;
  Count max_gpus_;
  std::vector<Count> allowed_dp_;
  bool has_experts_;
  Count expert_width_;  // which the ranks must divide; 0 where any number of them will do
  bool accepted_ = false;
  std::optional<std::string> rejection_;
  std::vector<Shape> shapes_;  // the next is last
};

}  // namespace kvplan

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/model.h"

namespace kvplan {

constexpr Count kMaxRanks = 4096;  // for each of the sizes below

struct Parallel {
  Count tp = 1;   // ranks that divide one replica's heads
  Count pp = 1;   // pipeline stages
  Count dp = 1;   // replicas, each with its own pool
  Count dcp = 1;  // tp ranks that divide a conversation's tokens
  // Replicas that share one copy of the experts, or of the dense MLPs: 1 or dp.
  Count expert_replicas = 1;
  Count mlp_replicas = 1;
  Count gpus() const { return times(tp, pp, dp); }
  bool operator==(const Parallel&) const = default;
};

// What one GPU of one pipeline stage holds.
struct Shard {
  std::vector<Layer> layers;  // heads, state and parameters are this GPU's; `mlp` stays whole
  OuterParameters outer;
  Bytes weights_bytes = 0;
  bool first_stage = true;
  bool last_stage = true;
};

// Where layers go that do not divide evenly among the stages.
enum class Leftovers { before_last_stage, last_stages, first_stages };
std::vector<Count> stage_layer_counts(Count layers, Count pp, Leftovers leftovers);

// Why the model cannot be split so, with the splits that work; nothing where it can.
std::optional<std::string> split_problem(const Model& model, const Parallel& parallel);

Layer shard_layer(const Layer& layer, const Parallel& parallel);

// One shard for each stage. Throws InputError on a split_problem.
std::vector<Shard> shard_model(const Model& model, const Parallel& parallel,
                               const std::vector<Count>& stage_layers);

}  // namespace kvplan

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/units.h"

namespace kvplan {

// What an engine printed at one start-up. Sizes are for its tightest GPU.
struct StartupLog {
  std::string engine;             // "vllm" or "sglang"
  std::string version;            // empty where the log gives no sign of it
  bool version_inferred = false;  // the oldest release that prints such a log
  std::string model;
  std::vector<std::vector<std::string>> flags;  // each with its values
  std::optional<std::string> failure;           // the error with which it gave up
  bool warm_start = false;                      // it found the compiled model cached
  Count starts = 1;                             // in the whole log; this is the last with figures

  std::optional<Bytes> total_bytes;
  std::optional<Bytes> free_before_weights_bytes;  // SGLang's
  std::optional<Bytes> weights_bytes;
  std::optional<Bytes> activation_bytes;
  std::optional<Bytes> non_torch_bytes;
  std::optional<Bytes> graph_bytes;  // only where they are charged to the pool
  std::optional<Bytes> pool_bytes;

  std::optional<Tokens> tokens;
  std::optional<double> concurrency;
  std::optional<Tokens> max_length;
  std::optional<Count> max_requests;
  std::optional<Count> state_slots;

  bool has_figures() const { return weights_bytes || pool_bytes || tokens || failure; }
};

}  // namespace kvplan

#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/cache_dtype.h"
#include "core/engine_rules.h"
#include "core/gpu.h"
#include "core/model.h"

namespace kvplan {

// Conversation lengths seen in real traffic.
struct Lengths {
  struct Bin {
    Tokens tokens = 0;
    Count conversations = 0;
  };
  std::vector<Bin> bins;  // ascending, never empty
};

// What a real start-up showed. It replaces an engine's estimate, on the set-up that it names.
struct Calibration {
  std::string engine;
  std::string version;
  std::string model;
  std::string gpu;
  Count tp = 1;
  Count pp = 1;
  // Measured less predicted, for one GPU: the engine adds it to its overhead and narrows its range.
  Bytes correction_bytes = 0;
  std::optional<Bytes> estimate_bytes;  // of the weights and overhead that it corrected
  Count parameters = 0;                 // tells the model, which goes by many names
};

// One question. What is absent takes its value from engine_args, or else from the engine's default.
struct Query {
  std::shared_ptr<const Model> model;
  Gpu gpu;
  std::shared_ptr<const EngineRules> engine;
  std::vector<std::string> engine_args;

  std::optional<Tokens> context;
  std::optional<Count> conversations;
  std::optional<CacheDtype> kv_dtype;
  std::optional<Count> tp, pp, dp, dcp;
  std::optional<double> memory_fraction;
  std::optional<Bytes> kv_pool_bytes;  // trusted: the budget is not checked
  std::optional<Calibration> calibration;

  std::shared_ptr<const Lengths> lengths;
  double risk = 0.01;
  Tokens shared_prefix = 0;
  std::optional<double> tpot_ms;
};

}  // namespace kvplan

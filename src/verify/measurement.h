#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "planning/plan.h"
#include "verify/card_info.h"

namespace kvplan {

// Told of each stage and the share of it done. It may throw, to stop the run.
using Progress = std::function<void(std::string_view stage, double share)>;

// What filling the card showed. The four sizes are memory really consumed, in order.
struct MeasuredMemory {
  enum class Stop { budget, allocator, reserve };  // reserve: the memory kept free for others
  Stop stop = Stop::budget;
  Count conversations = 0;  // on this GPU
  Bytes weights_bytes = 0;
  Bytes overhead_bytes = 0;  // kvplan's own working memory stands in for part of it
  Bytes cache_bytes = 0;
  Bytes spare_bytes = 0;  // the rest of the pool

  Bytes cache_requested_bytes = 0;
  Bytes missing_bytes = 0;  // of the budget, where it could not all be had
};

// Samples of reading so many bytes.
struct Timing {
  Bytes bytes = 0;
  double median_ms = 0;
  double fastest_ms = 0;
  double slowest_ms = 0;
  int samples = 0;

  double gb_s() const { return static_cast<double>(bytes) / median_ms / 1e6; }
};

struct TimedPart {
  std::string label;
  std::optional<std::string> plain_reason;  // why it was only read, not attended to
  Count layers = 0;
  Timing timing;
};

struct MeasuredSpeed {
  Count conversations = 0;  // in the timed batch, on this GPU
  Timing ceiling;
  std::vector<TimedPart> parts;
  std::optional<double> attention_gb_s;  // over the parts that have a kernel
  Timing step;
  double cache_share = 0;  // of the step's bytes

  double tokens_per_second() const {
    return static_cast<double>(conversations) / step.median_ms * 1e3;
  }
};

struct Measurement {
  Count conversations = 0;  // over all replicas, as Capacity::by_memory is
  MeasuredMemory memory;
  Count rows_checked = 0;
  std::optional<double> max_error;     // infinite for a result that is not a number
  std::optional<MeasuredSpeed> speed;  // withheld unless every result was right
};

// One plan on one card.
struct Verification {
  CardInfo card;
  std::string variant;                  // from --attention, if given
  std::optional<Plan> plan;             // absent where the card could not be used
  std::optional<Measurement> measured;  // absent too where the plan has no room to measure
  std::vector<std::string> failures;    // whole sentences, as the notes are
  std::vector<std::string> notes;

  const MeasuredSpeed* speed() const {
    return measured && measured->speed ? &*measured->speed : nullptr;
  }
  bool holds() const { return failures.empty(); }
};

}  // namespace kvplan

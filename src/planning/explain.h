#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/startup_log.h"
#include "planning/plan.h"

namespace kvplan {

// A figure in the log, and kvplan's for the same thing.
struct LoggedFigure {
  enum class Unit { bytes, count, times };
  std::string label;
  Unit unit = Unit::bytes;
  double logged = 0;
  std::optional<double> planned;
};

struct Explanation {
  StartupLog log;
  std::optional<Plan> plan;  // without a GPU, it is made from the logged pool
  std::vector<LoggedFigure> figures;
  std::vector<std::string> causes;  // of the gap, largest first
  std::vector<std::string> notes;
  std::optional<Bytes>
      measured_pool_bytes;  // finer than the log's two decimals, where tokens allow
  std::optional<Capacity> in_logged_pool;
  bool layout_agrees = true;

  bool predicted() const { return plan && !plan->query.kv_pool_bytes; }
};

// Adds the log's flags to the query, and compares the answer with the log.
Explanation explain_log(const StartupLog& log, std::optional<Query> query);

// Throws InputError where the log cannot calibrate an estimate.
Calibration calibration_from(const Explanation& explanation);

}  // namespace kvplan

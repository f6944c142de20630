#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "planning/baseline.h"
#include "planning/check.h"
#include "report/table.h"

namespace kvplan {

struct CheckResult {
  std::string name;
  int line = 0;
  Judgement judgement;
  std::optional<Drift> drift;  // with a baseline
  bool passed() const { return judgement.holds && (!drift || drift->holds); }
};

struct CheckReport {
  std::string file;
  std::vector<CheckResult> checks;
  double max_drop = 0;
  std::vector<std::string> removed;  // checks that only the baseline has
  bool save_withheld = false;
  Count failures() const { return std::ranges::count(checks, false, &CheckResult::passed); }
};

std::string render_check(const CheckReport& report, Format format);

}  // namespace kvplan

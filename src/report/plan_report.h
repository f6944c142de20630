#pragma once

#include <string>
#include <vector>

#include "planning/hardware_search.h"
#include "report/table.h"

namespace kvplan {

struct PlanReport {
  struct Entry {
    HardwareOption option;
    std::vector<std::string> args;  // for `kvplan fit`
  };
  std::vector<Entry> entries;   // best first
  std::optional<Plan> nearest;  // present where there are no entries
  Count conversations = 0;
  Count max_gpus = 0;
  Count fewest_gpus = 0;  // that weights and caches alone need
  std::vector<std::string> notes;
};

std::string render_plan(const PlanReport& report, Format format);

}  // namespace kvplan

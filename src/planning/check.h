#pragma once

#include <string>
#include <vector>

#include "core/gate.h"
#include "planning/plan.h"

namespace kvplan {

// One requirement, held against what the deployment gives at the low end of its range.
struct Finding {
  enum class Subject { conversations, context, headroom, tpot };
  Subject subject = Subject::conversations;
  double required = 0;
  double actual = 0;  // for a context that fits, the one it was judged at
  bool holds = false;
};

struct Judgement {
  Plan plan;  // where it fails, `changes` lists the smallest that would pass
  std::vector<Finding> findings;
  bool holds = false;  // the engine starts and every finding holds
};

// Throws InputError where a requirement cannot be judged.
Judgement judge(Query query, const Requirements& requirements);

}  // namespace kvplan

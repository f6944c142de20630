#pragma once

#include <string>
#include <vector>

#include "planning/plan.h"

namespace kvplan {

// Conversations against context for one variant or GPU.
struct Curve {
  struct Point {
    Tokens context = 0;
    Count conversations = 0;
  };
  std::string label;
  std::vector<Point> points;  // ascending in context
};

std::string capacity_svg(const std::string& title, const std::vector<Curve>& curves);
std::string ledger_svg(const Plan& plan);

}  // namespace kvplan

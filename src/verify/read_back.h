#pragma once

#include <vector>

#include "verify/filling.h"

namespace kvplan {

struct ReadBack {
  Bytes wrong_bytes = 0;  // in slabs that do not hold what was written
  Bytes slow_bytes = 0;   // in slabs that read far slower than the best, as host memory does
};
ReadBack read_back(const Bench& bench, const std::vector<Slab>& slabs);

}  // namespace kvplan

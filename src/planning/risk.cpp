#include "planning/risk.h"
#include "core/errors.h"

namespace kvplan {

Count count_at_risk(const std::vector<Demand>&, Bytes, double) { reject("not supported yet"); }

}  // namespace kvplan

#include "report/chart.h"
#include "core/errors.h"

namespace kvplan {

std::string capacity_svg(const std::string&, const std::vector<Curve>&) {
  reject("not supported yet");
}

std::string ledger_svg(const Plan&) { reject("not supported yet"); }

}  // namespace kvplan

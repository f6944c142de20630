#include "sources/calibration.h"
#include "core/errors.h"

namespace kvplan {

Calibration read_calibration(const std::string&) { reject("not supported yet"); }

}  // namespace kvplan

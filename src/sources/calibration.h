#pragma once

#include <string>

#include "core/query.h"

namespace kvplan {

Calibration read_calibration(const std::string& path);
std::string write_calibration(const Calibration& calibration);

}  // namespace kvplan

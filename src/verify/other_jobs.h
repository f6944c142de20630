#pragma once

#include "verify/card_info.h"

namespace kvplan {

// Whether the driver's management library (NVML) lists a CUDA job on the card; false where it
// cannot say. Ask before opening the card, since in a container no process id tells ours from
// another's.
bool has_other_jobs(const CardInfo& card, const char* library = "libnvidia-ml.so.1");

}  // namespace kvplan

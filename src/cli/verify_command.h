#pragma once

#include <functional>

#include "cli/commands.h"
#include "verify/device.h"

namespace kvplan {

// `verify` on the machine that `find_machine` gives, which is asked only once the input is good.
Outcome run_verify_on(const Options& options, const std::function<Machine()>& find_machine);

}  // namespace kvplan

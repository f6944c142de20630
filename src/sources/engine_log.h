#pragma once

#include <string_view>

#include "core/startup_log.h"

namespace kvplan {

constexpr Bytes kMaxLogBytes = 256 * kMiB;

// The last start-up with memory figures in a vLLM or SGLang log. Throws InputError without one.
StartupLog read_startup_log(std::string_view text);

}  // namespace kvplan

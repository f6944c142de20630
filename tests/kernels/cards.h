// Cards with each of the limits on shared memory that the kernels meet.
#pragma once

#include "kernels/tiling.h"

namespace kvplan::kernels {

constexpr Card kT4{75, 40, 64 << 10, 64 << 10};
constexpr Card kA100{80, 108, 163 << 10, 164 << 10};
constexpr Card kRtx3090{86, 82, 99 << 10, 100 << 10};
constexpr Card kH100{90, 132, 227 << 10, 228 << 10};

}  // namespace kvplan::kernels

#pragma once

#include <functional>
#include <vector>

#include "kernels/launch.h"

namespace kvplan::kernels::rig {

// Captures the launches in a graph, warms it up, and returns the sorted times of its replays.
std::vector<double> replay_times_us(const std::function<void(Stream)>& launches);

}  // namespace kvplan::kernels::rig

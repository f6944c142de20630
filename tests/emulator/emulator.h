// Runs CUDA kernels on the CPU, a fiber for each thread. Device pointers are host pointers and
// launches are synchronous. What a card would punish, such as a divergent warp or a stray shared
// address, ends the process with a message.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

namespace kvplan::emulator {

// The warp that goes first runs as far ahead as barriers let it, which is what exposes a missing
// one.
enum class WarpOrder { kAscending, kDescending, kRandom };

struct Settings {
  WarpOrder order = WarpOrder::kAscending;
  std::uint32_t seed = 0;
  bool converts_fp8 = true;  // False as on sm_80 and sm_86.
};

struct Counters {
  std::int64_t copied_bytes = 0;    // From global memory, by cp.async.
  std::int64_t streamed_bytes = 0;  // By load_streaming.
  std::int64_t matrix_loads = 0;
  std::int64_t bank_conflicts = 0;  // Extra passes over shared memory that ldmatrix would need.
};

inline Settings settings;
inline Counters counters;
// While this is set, launches are kept here and not run, as when CUDA captures a graph.
inline std::vector<std::function<void()>>* recording = nullptr;

}  // namespace kvplan::emulator

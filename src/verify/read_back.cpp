#include "verify/read_back.h"

#include <algorithm>
#include <limits>

namespace kvplan {

ReadBack read_back(const Bench& bench, const std::vector<Slab>& slabs) {
  constexpr int kReads = 2;           // so that one interruption does not make a slab slow
  constexpr double kSlowShare = 0.2;  // PCIe gives a few hundredths of a card's own bandwidth
  ReadBack result;
  std::vector<Timing> timings;
  double best_gb_s = 0;
  for (const Slab& slab : slabs) {
    bench.progress("reading it back", ratio(&slab - slabs.data(), std::ssize(slabs)));
    const auto graph =
        bench.device.record([&] { bench.device.read(slab.data, slab.bytes, bench.checksum); });
    Timing timing{.bytes = slab.bytes, .median_ms = std::numeric_limits<double>::infinity()};
    const auto read = [&] { timing.median_ms = std::min(timing.median_ms, graph->run_ms()); };
    bool intact = true;
    for (int i = 0; i < kReads; ++i) intact = bench.checksum_of(read) == slab.checksum && intact;
    if (!intact) result.wrong_bytes += slab.bytes;
    // A small slab's time is mostly its launch.
    if (slab.bytes < bench.limits.slab_bytes / 16) continue;
    timings.push_back(timing);
    best_gb_s = std::max(best_gb_s, timing.gb_s());
  }
  for (const Timing& timing : timings)
    if (timing.gb_s() < kSlowShare * best_gb_s) result.slow_bytes += timing.bytes;
  return result;
}

}  // namespace kvplan

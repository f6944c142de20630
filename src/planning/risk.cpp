#include "planning/risk.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "core/errors.h"
#include "planning/lattice_sum.h"

namespace kvplan {
namespace {

// The chance that rounding demands to a grid lowers their sum by more than the margin kept for it.
constexpr double kMarginMissed = 0.004;
// With so many cells for each square root of the count, that margin is under 1% of the pool.
constexpr double kCellsPerRoot = 170;
constexpr Count kMaxCells = Count{1} << 20;
constexpr int kRefinements = 3;

// One draw. A demand over the pool overflows whatever its size, so it counts as just over.
struct DemandSummary {
  Count conversations = 0;
  Count oversized = 0;
  Bytes largest_bytes = 0;
  Bytes unit_bytes = 0;  // divides every demand that fits
  double mean = 0;
  double variance = 0;
};

DemandSummary summarise_demands(const std::vector<Demand>& demands, Bytes pool_bytes) {
  DemandSummary summary;
  const auto clipped = [&](Bytes bytes) { return bytes > pool_bytes ? pool_bytes + 1 : bytes; };
  for (const auto& [bytes, conversations] : demands) {
    summary.conversations += conversations;
    summary.largest_bytes = std::max(summary.largest_bytes, clipped(bytes));
    summary.mean += static_cast<double>(clipped(bytes)) * static_cast<double>(conversations);
    if (bytes > pool_bytes)
      summary.oversized += conversations;
    else if (summary.unit_bytes == 0 || bytes % summary.unit_bytes != 0)
      summary.unit_bytes = std::gcd(summary.unit_bytes, bytes);
  }
  summary.unit_bytes = std::max<Bytes>(summary.unit_bytes, 1);
  summary.mean /= static_cast<double>(summary.conversations);
  for (const auto& [bytes, conversations] : demands) {
    const double deviation = static_cast<double>(clipped(bytes)) - summary.mean;
    summary.variance += deviation * deviation * ratio(conversations, summary.conversations);
  }
  return summary;
}

// By bisection; `low` where nothing above it holds.
template <typename Holds>
Count last_count_that(Count low, Count high, const Holds& holds) {
  while (low < high) {
    const Count middle = high - (high - low) / 2;
    if (holds(middle))
      low = middle;
    else
      high = middle - 1;
  }
  return low;
}

// The answer lies in [safe, most].
struct CountBracket {
  Count safe = 0;
  Count most = 0;
};

// Bernstein's inequality gives the lower end and Cantelli's the upper.
CountBracket bracket_by_moments(const DemandSummary& draw, Bytes pool_bytes, double risk) {
  const auto room = [&](Count count) {
    return static_cast<double>(pool_bytes) - static_cast<double>(count) * draw.mean;
  };
  const auto spread = [&](Count count) { return static_cast<double>(count) * draw.variance; };
  const double reach = static_cast<double>(draw.largest_bytes) - draw.mean;
  const Count certain = std::clamp<Count>(pool_bytes / draw.largest_bytes, 1, kUnboundedCount);
  const Count safe = last_count_that(certain, kUnboundedCount, [&](Count count) {
    const double gap = room(count);
    return gap > 0 && gap * gap >= -2 * std::log(risk) * (spread(count) + reach * gap / 3);
  });
  const Count most = last_count_that(safe, kUnboundedCount, [&](Count count) {
    const double gap = room(count);
    return gap >= 0 || gap * gap * (1 - risk) <= spread(count) * risk;
  });
  return {safe, most};
}

// Each demand is shared between the two cells around it, so that its mean is kept.
std::vector<double> mass_on_grid(const std::vector<Demand>& demands, Count total, Bytes pool_bytes,
                                 Bytes cell_bytes, Count cells) {
  std::vector<double> mass(cells);
  for (const auto& [bytes, conversations] : demands) {
    if (bytes > pool_bytes) continue;
    const double chance = ratio(conversations, total);
    const double above = ratio(bytes % cell_bytes, cell_bytes);
    mass[bytes / cell_bytes] += chance * (1 - above);
    if (above > 0) mass[bytes / cell_bytes + 1] += chance * above;
  }
  return mass;
}

}  // namespace

Count count_at_risk(const std::vector<Demand>& demands, Bytes pool_bytes, double risk) {
  if (risk >= 1) reject("a risk of 100% allows any count; give a smaller one, such as 1%");
  if (pool_bytes < 0) return 0;
  const DemandSummary draw = summarise_demands(demands, pool_bytes);
  if (draw.largest_bytes == 0) return kUnboundedCount;
  if (risk <= 0) return pool_bytes / draw.largest_bytes;
  if (ratio(draw.oversized, draw.conversations) > risk) return 0;

  auto [safe, most] = bracket_by_moments(draw, pool_bytes, risk);
  if (most - safe <= safe / 60) return safe;

  // In between, the tail is computed on a grid, which is refined while that could gain 2%.
  const Count pool_units = std::max<Count>(pool_bytes / draw.unit_bytes, 1);
  Count wanted_cells = rounded(kCellsPerRoot * std::sqrt(static_cast<double>(most)));
  for (int round = 0; round <= kRefinements; ++round, wanted_cells *= 4) {
    const auto cells = static_cast<Count>(std::bit_ceil(
        static_cast<std::uint64_t>(std::min({wanted_cells, pool_units + 1, kMaxCells}))));
    // Where demands must be rounded, the last cells are left for the margin above the pool.
    const Count cell_units = pool_units < cells ? 1 : ceil_div(pool_units, cells - 1 - cells / 64);
    const Bytes cell_bytes = cell_units * draw.unit_bytes;
    const LatticeSum sum(mass_on_grid(demands, draw.conversations, pool_bytes, cell_bytes, cells),
                         safe);
    // By Hoeffding's inequality on the rounding errors, each of which has mean zero.
    const auto chance_over = [&](Count count, double margins) {
      const double margin = std::sqrt(-std::log(kMarginMissed) * static_cast<double>(count) / 2);
      const double limit = std::floor(ratio(pool_bytes, cell_bytes) + margins * margin);
      return sum.chance_over(count, std::min(rounded(limit), cells - 1));
    };
    if (cell_units == 1)  // Nothing was rounded.
      return last_count_that(safe, most, [&](Count n) { return chance_over(n, 0) <= risk; });
    safe = last_count_that(
        safe, most, [&](Count n) { return chance_over(n, -1) <= risk * (1 - kMarginMissed); });
    if (safe == most || cells == kMaxCells || chance_over(safe + 1 + safe / 50, 1) > risk) break;
  }
  return safe;
}

}  // namespace kvplan

#include "planning/risk.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "core/errors.h"
#include "core/search.h"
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

// `low` where nothing above it holds.
template <typename Holds>
Count last_count_that(Count low, Count high, const Holds& holds) {
  return largest_passing(low + 1, high, holds).value_or(low);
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

// The distribution of a sum of demands, on a grid that spans the pool.
class DemandGrid {
 public:
  DemandGrid(const std::vector<Demand>& demands, const DemandSummary& draw, Bytes pool_bytes,
             Count wanted_cells, Count fewest_draws)
      : pool_units_(std::max<Count>(pool_bytes / draw.unit_bytes, 1)),
        cells_(static_cast<Count>(std::bit_ceil(
            static_cast<std::uint64_t>(std::min({wanted_cells, pool_units_ + 1, kMaxCells}))))),
        // Where demands must be rounded, the last cells are left for the margin above the pool.
        cell_bytes_(draw.unit_bytes *
                    (exact() ? 1 : ceil_div(pool_units_, cells_ - 1 - cells_ / 64))),
        sum_(mass_on_grid(demands, draw.conversations, pool_bytes, cell_bytes_, cells_),
             fewest_draws) {}

  bool can_be_finer() const { return !exact() && cells_ < kMaxCells; }

  // Whether `count` draws are proven to exceed `bytes` with at most that risk, or proven not to.
  bool safe(Count count, Bytes bytes, double risk) const {
    return chance_over(count, bytes, -1) <= risk * (exact() ? 1 : 1 - kMarginMissed);
  }
  bool unsafe(Count count, Bytes bytes, double risk) const {
    return chance_over(count, bytes, 1) > risk;
  }

 private:
  bool exact() const { return pool_units_ < cells_; }

  // The margin is by Hoeffding's inequality on the rounding errors, each of which has mean zero.
  double chance_over(Count count, Bytes bytes, double margins) const {
    const double margin =
        exact() ? 0 : std::sqrt(-std::log(kMarginMissed) * static_cast<double>(count) / 2);
    const double limit = std::floor(ratio(bytes, cell_bytes_) + margins * margin);
    return sum_.chance_over(count, std::min(rounded(limit), cells_ - 1));
  }

  Count pool_units_;
  Count cells_;
  Bytes cell_bytes_;
  LatticeSum sum_;
};

Count cells_for(Count count) {
  return rounded(kCellsPerRoot * std::sqrt(static_cast<double>(count)));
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
  Count cells = cells_for(most);
  for (int round = 0; round <= kRefinements; ++round, cells *= 4) {
    const DemandGrid grid(demands, draw, pool_bytes, cells, safe);
    safe = last_count_that(safe, most, [&](Count n) { return grid.safe(n, pool_bytes, risk); });
    if (safe == most || !grid.can_be_finer() || grid.unsafe(safe + 1 + safe / 50, pool_bytes, risk))
      break;
  }
  return safe;
}

std::optional<Bytes> bytes_at_risk(const std::vector<Demand>& demands, Count count,
                                   Bytes pool_bytes, double risk) {
  const DemandSummary draw = summarise_demands(demands, pool_bytes);
  const bool certain = draw.largest_bytes <= pool_bytes / count;
  const Bytes most_bytes = certain ? count * draw.largest_bytes : pool_bytes;
  const DemandGrid grid(demands, draw, most_bytes, cells_for(std::max<Count>(count, 100)), count);
  const auto bytes = smallest_passing(0, most_bytes, most_bytes,
                                      [&](Bytes size) { return grid.safe(count, size, risk); });
  return !bytes && certain ? most_bytes : bytes;
}

}  // namespace kvplan

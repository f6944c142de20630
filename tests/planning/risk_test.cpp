#include "planning/risk.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <random>

#include "core/errors.h"
#include "support/catch.h"

namespace kvplan {
namespace {

// The chance that more than `most` of `count` draws are the rare kind.
double binomial_tail(Count count, double chance, Count most) {
  const auto n = static_cast<double>(count);
  double within = 0;
  for (Count rare = 0; rare <= std::min(most, count); ++rare) {
    const auto k = static_cast<double>(rare);
    within += std::exp(std::lgamma(n + 1) - std::lgamma(k + 1) - std::lgamma(n - k + 1) +
                       k * std::log(chance) + (n - k) * std::log1p(-chance));
  }
  return 1 - within;
}

Count exact_count(const Demand& common, const Demand& rare, Bytes pool_bytes, double risk) {
  const double chance = ratio(rare.conversations, rare.conversations + common.conversations);
  Count safe = 0;
  for (Count unsafe = pool_bytes / common.bytes + 1; unsafe - safe > 1;) {
    const Count count = (safe + unsafe) / 2;
    const Count most = (pool_bytes - count * common.bytes) / (rare.bytes - common.bytes);
    (binomial_tail(count, chance, most) <= risk ? safe : unsafe) = count;
  }
  return safe;
}

// Of each trial, how many draws fitted before the pool overflowed; ascending.
std::vector<Count> sampled_counts(const std::vector<Bytes>& trace, Bytes pool_bytes, int trials,
                                  std::mt19937& random) {
  std::vector<Count> counts(trials, -1);
  for (Count& count : counts)
    for (Bytes used = 0; used <= pool_bytes; ++count) used += trace[random() % trace.size()];
  std::ranges::sort(counts);
  return counts;
}

}  // namespace

TEST_CASE("the count at a risk, where it can be worked out by hand") {
  CHECK(count_at_risk({{1000, 7}}, 64'000, 0.01) == 64);
  CHECK(count_at_risk({{1000, 7}}, 63'999, 0.01) == 63);
  CHECK(count_at_risk({{1000, 7}}, 999, 0.01) == 0);
  CHECK(count_at_risk({{1, 99}, {10, 1}}, 100, 0) == 10);
  // Two draws are both large one time in four.
  CHECK(count_at_risk({{3, 1}, {7, 1}}, 10, 0.26) == 2);
  CHECK(count_at_risk({{3, 1}, {7, 1}}, 10, 0.24) == 1);
  // One conversation in 100, or in 1,000, can never fit: 1 - 0.999^10 is 0.996%.
  CHECK(count_at_risk({{1, 99}, {5000, 1}}, 1000, 0.01) == 1);
  CHECK(count_at_risk({{1, 99}, {5000, 2}}, 1000, 0.01) == 0);
  CHECK(count_at_risk({{1, 999}, {5000, 1}}, 1000, 0.01) == 10);
  CHECK(count_at_risk({{0, 5}}, 1000, 0.01) == kUnboundedCount);
  CHECK(count_at_risk({{5, 5}}, -1, 0.01) == 0);
  CHECK_THROWS_AS(count_at_risk({{5, 5}}, 100, 1), InputError);
}

TEST_CASE("with two lengths the count is never over the binomial's, nor 2% under") {
  std::mt19937 random(7);
  const auto log_uniform = [&](double most) {
    return rounded(std::pow(most, ratio(static_cast<Count>(random() % 1000), 1000)));
  };
  for (int trial = 0; trial < 60; ++trial) {
    const Demand common{1000 + log_uniform(1000), 1 + log_uniform(1e5)};
    const Demand rare{common.bytes * (1 + log_uniform(3000)) + 1, 1};
    const Bytes pool_bytes = common.bytes * log_uniform(400'000) + 500;
    const double risk = std::array{0.01, 0.0001, 0.05, 0.6}[trial % 4];
    CAPTURE(common.bytes, common.conversations, rare.bytes, pool_bytes, risk);
    const Count exact = exact_count(common, rare, pool_bytes, risk);
    const Count count = count_at_risk({common, rare}, pool_bytes, risk);
    CHECK(count <= exact);
    CHECK(count >= exact - exact / 50);
  }
}

TEST_CASE("on heavy tails the count agrees with sampling") {
  std::mt19937 random(11);
  constexpr int kTrials = 10'000;
  // Three standard errors either side of the trial at the 1% mark.
  constexpr int kEarly = 70;
  constexpr int kLate = 130;
  for (const double shape : {0.8, 1.5, 3.0}) {
    std::vector<Bytes> trace;
    std::map<Bytes, Count> bins;
    for (int i = 1; i <= 2000; ++i) {
      trace.push_back(std::min<Bytes>(rounded(500 * std::pow(i / 2000.0, -1 / shape)), 131'072));
      ++bins[trace.back()];
    }
    std::vector<Demand> demands;
    demands.reserve(bins.size());
    for (const auto& [bytes, conversations] : bins) demands.push_back({bytes, conversations});
    for (const Bytes pool_bytes : {20'000, 150'000, 450'000}) {
      CAPTURE(shape, pool_bytes);
      const std::vector<Count> sampled = sampled_counts(trace, pool_bytes, kTrials, random);
      const Count count = count_at_risk(demands, pool_bytes, 0.01);
      CHECK(count <= sampled[kLate]);
      CHECK(count >= sampled[kEarly] - sampled[kEarly] / 50);
    }
  }
}

TEST_CASE("the bytes at a risk are never under the binomial's, nor 2% of the pool over") {
  const Demand common{1009, 9};
  const Demand rare{20'011, 1};
  constexpr Bytes kPool = 4'000'000;
  for (const Count count : {1, 7, 150, 1000}) {
    Count rares = 0;
    while (binomial_tail(count, 0.1, rares) > 0.01) ++rares;
    const Bytes exact = rares * rare.bytes + (count - rares) * common.bytes;
    const Bytes bytes = bytes_at_risk({common, rare}, count, kPool, 0.01).value();
    CHECK(bytes >= exact);
    CHECK(bytes <= exact + kPool / 50);
  }
  CHECK(bytes_at_risk({common, rare}, 7, kPool, 0) == 7 * rare.bytes);
  CHECK(bytes_at_risk({common}, 7, kPool, 0.01) == 7 * common.bytes);
  CHECK_FALSE(bytes_at_risk({common, rare}, 1400, kPool, 0.01));
  CHECK_FALSE(bytes_at_risk({common, rare}, 1, 0, 0.01));
}

}  // namespace kvplan

#include "planning/lattice_sum.h"

#include <cmath>
#include <numbers>
#include <utility>

namespace kvplan {
namespace {

using Complex = std::complex<double>;

// The transform is circular, so large sums wrap round to look small. Damping the mass
// exponentially leaves them only this share of their weight, and magnifies rounding by as much.
constexpr double kWrappedShare = 1e-3;
constexpr double kRoundingPerDraw = 1e-15 / kWrappedShare;
constexpr double kNegligiblePower = 1e-16;

void fourier_transform(std::vector<Complex>& values) {
  const std::size_t size = values.size();
  std::vector<Complex> roots(size / 2, 1.0);
  for (std::size_t known = 1; known < roots.size(); known *= 2) {
    const double turns = static_cast<double>(known) / static_cast<double>(size);
    const Complex step = std::polar(1.0, -2 * std::numbers::pi * turns);
    for (std::size_t i = 0; i < known; ++i) roots[known + i] = roots[i] * step;
  }
  for (std::size_t i = 1, reversed = 0; i < size; ++i) {
    std::size_t bit = size / 2;
    for (; (reversed & bit) != 0; bit /= 2) reversed ^= bit;
    reversed ^= bit;
    if (i < reversed) std::swap(values[i], values[reversed]);
  }
  for (std::size_t half = 1; half < size; half *= 2) {
    const std::size_t stride = size / (2 * half);
    for (std::size_t start = 0; start < size; start += 2 * half) {
      for (std::size_t i = 0; i < half; ++i) {
        const Complex odd = values[start + half + i] * roots[i * stride];
        values[start + half + i] = values[start + i] - odd;
        values[start + i] += odd;
      }
    }
  }
}

// std::log is exact to the last bit near the unit circle, and many times slower for it.
Complex quick_log(Complex value) { return {std::log(std::norm(value)) / 2, std::arg(value)}; }

}  // namespace

LatticeSum::LatticeSum(const std::vector<double>& mass, Count fewest_draws) {
  const auto size = static_cast<double>(mass.size());
  const double decay = -std::log(kWrappedShare) / size;
  std::vector<Complex> values(mass.size());
  for (std::size_t j = 0; j < mass.size(); ++j)
    if (mass[j] > 0) values[j] = mass[j] * std::exp(-decay * static_cast<double>(j));
  fourier_transform(values);

  // Powers wipe out all but a few frequencies. The upper half mirrors the lower.
  const double least_norm = std::pow(kNegligiblePower, 2 / static_cast<double>(fewest_draws));
  for (std::size_t k = 0; k <= mass.size() / 2; ++k) {
    if (std::norm(values[k]) < least_norm) continue;
    const Complex log_point(decay, 2 * std::numbers::pi * static_cast<double>(k) / size);
    const double copies = k == 0 || k == mass.size() / 2 ? 1 : 2;
    frequencies_.push_back(
        {log_point, quick_log(values[k]), copies / size / (std::exp(log_point) - 1.0)});
  }
}

double LatticeSum::chance_over(Count draws, Count limit) const {
  if (limit < 0) return 1;
  // The inverse transform, summed over 0..limit as a geometric series.
  const auto power = static_cast<double>(draws);
  const auto terms = static_cast<double>(limit + 1);
  double within = 0;
  for (const auto& [log_point, log_value, weight] : frequencies_)
    within += (std::exp(power * log_value) * (std::exp(terms * log_point) - 1.0) * weight).real();
  return (1 - within + kRoundingPerDraw * (power + 10)) / (1 - kWrappedShare);
}

}  // namespace kvplan

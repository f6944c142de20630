#include "planning/lattice_sum.h"

#include <cmath>
#include <numbers>

namespace kvplan {
namespace {

using Complex = std::complex<double>;

// The transform is circular, so large sums wrap round to look small. Damping the mass
// exponentially leaves them only this share of their weight, and magnifies rounding by as much.
constexpr double kWrappedShare = 1e-3;
constexpr double kRoundingPerDraw = 1e-15 / kWrappedShare;
constexpr double kNegligiblePower = 1e-16;

// Without std::complex's care for infinities, which makes a transform several times slower.
Complex product(const Complex& a, const Complex& b) {
  return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

Complex whole_power(Complex base, Count exponent) {
  Complex result = 1;
  for (; exponent > 0; exponent /= 2, base = product(base, base))
    if (exponent % 2 != 0) result = product(result, base);
  return result;
}

// exp(k step) for k below `count`, a power of two. Doubling keeps the rounding error small.
std::vector<Complex> exponentials(Complex step, std::size_t count) {
  std::vector<Complex> values(count, 1.0);
  for (std::size_t known = 1; known < count; known *= 2) {
    const Complex factor = std::exp(step * static_cast<double>(known));
    for (std::size_t i = 0; i < known; ++i) values[known + i] = product(values[i], factor);
  }
  return values;
}

// Stockham's form, which needs no reordering. `roots` go half a turn in values.size() steps.
void fourier_transform(std::vector<Complex>& values, const std::vector<Complex>& roots) {
  const std::size_t half = values.size() / 2;
  std::vector<Complex> next(values.size());
  for (std::size_t run = 1; run <= half; run *= 2, values.swap(next)) {
    for (std::size_t start = 0; start < half; start += run) {
      const Complex& root = roots[2 * start];
      for (std::size_t i = start; i < start + run; ++i) {
        // Copies of a std::complex go through the stack, at several times the cost.
        const Complex& a = values[i];
        const Complex& b = values[i + half];
        const Complex difference(a.real() - b.real(), a.imag() - b.imag());
        next[start + i] = {a.real() + b.real(), a.imag() + b.imag()};
        next[start + i + run] = product(difference, root);
      }
    }
  }
}

}  // namespace

LatticeSum::LatticeSum(const std::vector<double>& mass, Count fewest_draws)
    : decay_(-std::log(kWrappedShare) / static_cast<double>(mass.size())),
      roots_(exponentials({0, -2 * std::numbers::pi / static_cast<double>(mass.size())},
                          mass.size() / 2)) {
  // The mass is real, so even and odd cells go through one transform of half the size.
  const std::size_t half = roots_.size();
  std::vector<Complex> pairs = exponentials(-2 * decay_, half);
  const double damping = std::exp(-decay_);
  for (std::size_t j = 0; j < half; ++j)
    pairs[j] = pairs[j].real() * Complex(mass[2 * j], damping * mass[2 * j + 1]);
  fourier_transform(pairs, roots_);

  // Powers wipe out all but a few frequencies. The upper half mirrors the lower.
  const double least_norm = std::pow(kNegligiblePower, 2 / static_cast<double>(fewest_draws));
  for (std::size_t k = 0; k <= half; ++k) {
    const Complex own = pairs[k & (half - 1)];
    const Complex mirrored = std::conj(pairs[(half - k) & (half - 1)]);
    const Complex odd_cells = product(own - mirrored, {0, -1});
    const Complex value = (own + mirrored + product(odd_cells, root(k))) / 2.0;
    if (std::norm(value) < least_norm) continue;
    const double copies = k == 0 || k == half ? 1 : 2;
    const Complex divisor = std::conj(root(k)) / damping - 1.0;
    const double scale = copies / static_cast<double>(mass.size()) / std::norm(divisor);
    frequencies_.push_back({k, value, std::conj(divisor) * scale});
  }
}

Complex LatticeSum::root(std::size_t steps) const {
  const Complex value = roots_[steps & (roots_.size() - 1)];
  return (steps & roots_.size()) == 0 ? value : -value;
}

double LatticeSum::chance_over(Count draws, Count limit) const {
  if (limit < 0) return 1;
  // The inverse transform, summed over 0..limit as a geometric series.
  const auto terms = static_cast<std::size_t>(limit + 1);
  const double growth = std::exp(decay_ * static_cast<double>(terms));
  double within = 0;
  for (const auto& [index, value, weight] : frequencies_) {
    const Complex series = product(growth * std::conj(root(index * terms)) - 1.0, weight);
    within += product(whole_power(value, draws), series).real();
  }
  return (1 - within + kRoundingPerDraw * static_cast<double>(draws + 10)) / (1 - kWrappedShare);
}

}  // namespace kvplan

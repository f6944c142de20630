#pragma once

#include <complex>
#include <vector>

#include "core/units.h"

namespace kvplan {

// Sums of independent draws from one distribution on 0, 1, 2 ... One Fourier transform serves
// every number of draws, since a sum's transform is a power of a draw's.
class LatticeSum {
 public:
  // `mass[j]` is the chance of drawing j, and its size a power of two above 1. Mass that is missing
  // from 1 lies beyond every limit. Sums of fewer than `fewest_draws` may not be asked for.
  LatticeSum(const std::vector<double>& mass, Count fewest_draws);

  // An upper bound, tight to 0.1%, on the chance that the sum exceeds `limit` < mass.size().
  double chance_over(Count draws, Count limit) const;

 private:
  struct Frequency {
    std::size_t index = 0;
    std::complex<double> value;   // of one draw's transform
    std::complex<double> weight;  // in the inverse transform
  };
  std::complex<double> root(std::size_t steps) const;  // exp(-2 pi i steps / mass.size())

  double decay_;  // of the damping, for each cell
  std::vector<std::complex<double>> roots_;
  std::vector<Frequency> frequencies_;
};

}  // namespace kvplan

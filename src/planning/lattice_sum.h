#pragma once

#include <complex>
#include <vector>

#include "core/units.h"

namespace kvplan {

// Sums of independent draws from one distribution on 0, 1, 2 ... One Fourier transform serves
// every number of draws, since a sum's transform is a power of a draw's.
class LatticeSum {
 public:
  // `mass[j]` is the chance of drawing j, and its size a power of two. Mass that is missing from 1
  // lies beyond every limit. Sums of fewer than `fewest_draws` may not be asked for.
  LatticeSum(const std::vector<double>& mass, Count fewest_draws);

  // An upper bound, tight to 0.1%, on the chance that the sum exceeds `limit` < mass.size().
  double chance_over(Count draws, Count limit) const;

 private:
  struct Frequency {
    std::complex<double> log_point;  // of 1/z, where the generating function was taken at z
    std::complex<double> log_value;
    std::complex<double> weight;
  };
  std::vector<Frequency> frequencies_;
};

}  // namespace kvplan

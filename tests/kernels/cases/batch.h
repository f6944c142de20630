// A batch laid out as awkwardly as the interface allows: pages shuffled over separate allocations,
// and NaN in every byte that attention must not use.
#pragma once

#include <memory>
#include <random>
#include <string>
#include <vector>

#include "kernels/launch.h"
#include "kernels/reference.h"

namespace kvplan::kernels {

class Batch {
 public:
  Batch(const Shape& shape, const std::vector<int>& lengths, std::uint32_t seed = 0);

  // Every output row, from buffers that start as NaN.
  std::vector<std::uint16_t> run(const Tiling& tiling) const;
  // Against float64, over every row.
  double worst_error(const std::vector<std::uint16_t>& outputs) const;

  const std::vector<Sequence>& sequences() const { return sequences_; }
  Positions positions() const { return {positions_, kLayerOffset, kQueryPosition}; }

 private:
  static constexpr std::int64_t kLayerOffset = 48;
  static constexpr std::uint64_t kQueryPosition = std::uint64_t{1} << 50;

  void fill_live_rows(const Sequence& sequence, const std::vector<std::byte*>& pages) const;

  Shape shape_;
  std::vector<Sequence> sequences_;
  std::vector<std::uint64_t> positions_;
  std::vector<std::shared_ptr<std::byte>> slabs_;
  std::shared_ptr<std::uint64_t> page_table_;
  std::shared_ptr<std::byte> queries_;
  mutable std::vector<std::vector<double>> expected_;  // Worked out at first use.
};

struct Case {
  Shape shape;
  std::vector<int> lengths;
};

enum class Family { kMha, kGqa, kMqa, kMla };

Case random_case(Family family, Element element, std::mt19937& random);
std::string describe(const Case& problem);

}  // namespace kvplan::kernels

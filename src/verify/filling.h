#pragma once

#include <cstdint>
#include <vector>

#include "verify/bench.h"
#include "verify/layout.h"

namespace kvplan {

// One allocation, filled with the pattern from `position` on.
struct Slab {
  std::byte* data = nullptr;
  Bytes bytes = 0;
  std::uint64_t position = 0;
  std::uint32_t checksum = 0;
};

// The slabs that hold conversations, seen as one row of slots.
class Slots {
 public:
  struct Place {
    std::uint64_t address;
    std::uint64_t position;
  };

  void add(const Slab& slab, Count slots);
  Count count() const { return count_; }
  Place at(Count slot) const;

 private:
  struct Run {
    Count first_slot;
    Bytes slot_bytes;
    Place start;
  };
  std::vector<Run> runs_;
  Count count_ = 0;
};

struct Filling {
  std::vector<Slab> slabs;  // all of them, the weights first
  std::size_t weight_slabs = 0;
  Slots slots;
  MeasuredMemory memory;
};

// Allocates and writes the weights, the overhead and then conversations, until the memory consumed
// reaches the ledger's budget or no more can be had. What the arena already holds is overhead.
Filling fill_card(const Bench& bench, const Ledger& ledger, const Layout& layout);

}  // namespace kvplan

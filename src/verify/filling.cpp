#include "verify/filling.h"

#include <algorithm>
#include <utility>

namespace kvplan {
namespace {

class Filler {
 public:
  Filler(const Bench& bench, const Ledger& ledger, const Layout& layout)
      : bench_(bench), layout_(layout), ledger_(ledger), working_bytes_(consumed()) {
    // An engine's context lies outside its budget where there is room, and else in its overhead. So
    // does ours, leaving room for rounding and for the last bytes, which no allocator gives.
    const Bytes needed_bytes = ledger.budget_bytes() + allowance_bytes() + bench.limits.graph_bytes;
    context_bytes_ = std::clamp<Bytes>(std::min(needed_bytes - bench.arena.free_at_start_bytes(),
                                                ledger.overhead_bytes() - working_bytes_),
                                       0, bench.arena.context_bytes());
    pool_start_bytes_ =
        ledger.weights_bytes + std::max(ledger.overhead_bytes() - context_bytes_, working_bytes_);
    limit_bytes_ = pool_start_bytes_ + ledger.pool_bytes;
  }

  Filling fill() && {
    MeasuredMemory& memory = filling_.memory;
    memory.weights_bytes = reserve_up_to(working_bytes_ + ledger_.weights_bytes);
    filling_.weight_slabs = filling_.slabs.size();
    memory.overhead_bytes = context_bytes_ + working_bytes_ + reserve_up_to(pool_start_bytes_);
    memory.spare_bytes = reserve_up_to(pool_start_bytes_ + layout_.unusable_bytes);
    memory.cache_bytes = add_conversations();
    memory.conversations = filling_.slots.count();
    memory.cache_requested_bytes = memory.conversations * layout_.conversation_bytes;
    const bool conversation_refused = std::exchange(refused_, false);
    memory.spare_bytes += reserve_up_to(limit_bytes_);
    if (conversation_refused || refused_) {
      memory.stop =
          bench_.arena.shared() ? MeasuredMemory::Stop::reserve : MeasuredMemory::Stop::allocator;
      memory.missing_bytes = std::max<Bytes>(0, limit_bytes_ - consumed());
    }
    return std::move(filling_);
  }

 private:
  Bytes consumed() const { return bench_.arena.consumed_bytes(); }

  // Slabs are rounded up, as an engine's tensors are, and no engine charges its pool for that.
  Bytes allowance_bytes() const {
    return ledger_.budget_bytes() / 1000 + bench_.limits.granule_bytes;
  }

  // The most units, up to `wanted`, that one more slab could be had for; none ends the filling.
  Count add_slab(Count wanted, Bytes unit_bytes) {
    bench_.progress("filling memory", ratio(consumed(), limit_bytes_));
    for (Count units = wanted; units > 0; units /= 2) {
      Slab slab{bench_.arena.try_take(units * unit_bytes), units * unit_bytes, position_};
      if (!slab.data) continue;
      slab.checksum = bench_.checksum_of([&] {
        bench_.device.fill(slab.data, slab.bytes, layout_.element, position_, bench_.checksum);
      });
      position_ += slab.bytes;
      filling_.slabs.push_back(slab);
      return units;
    }
    refused_ = true;
    return 0;
  }

  // Stops short by less than a granule, so that no rounding is charged to the cache.
  Bytes reserve_up_to(Bytes target_bytes) {
    const Bytes before = consumed();
    const Limits& limits = bench_.limits;
    while (!refused_) {
      const Bytes bytes = std::min(target_bytes - consumed(), limits.slab_bytes);
      if (bytes < limits.granule_bytes) break;
      add_slab(bytes / limits.granule_bytes, limits.granule_bytes);
    }
    return consumed() - before;
  }

  // About a slab's worth of slots, in the number that rounding up wastes least of.
  Count slots_in_a_slab() const {
    const Count most = std::max<Count>(1, bench_.limits.slab_bytes / layout_.slot_bytes);
    const auto waste = [&](Count slots) {
      const Bytes bytes = slots * layout_.slot_bytes;
      return round_up(bytes, bench_.limits.granule_bytes) - bytes;
    };
    Count best = most;
    for (Count slots = most; slots > std::max(most / 2, most - 4096); --slots)
      if (waste(slots) < waste(best)) best = slots;
    return best;
  }

  Bytes add_conversations() {
    const Bytes before = consumed();
    const Count slab_slots = slots_in_a_slab();
    const Count most = (ledger_.pool_bytes - layout_.unusable_bytes) / layout_.conversation_bytes;
    const Bytes ceiling_bytes =
        limit_bytes_ + allowance_bytes() + most * (layout_.slot_bytes - layout_.conversation_bytes);
    while (!refused_) {
      const Count room = std::min(most - filling_.slots.count(),
                                  (ceiling_bytes - consumed()) / layout_.slot_bytes);
      if (room <= 0) break;
      if (const Count slots = add_slab(std::min(room, slab_slots), layout_.slot_bytes); slots > 0)
        filling_.slots.add(filling_.slabs.back(), slots);
    }
    return consumed() - before;
  }

  const Bench& bench_;
  const Layout& layout_;
  const Ledger& ledger_;
  Bytes working_bytes_;
  Bytes context_bytes_ = 0;  // the part of it that counts as overhead
  Bytes pool_start_bytes_ = 0;
  Bytes limit_bytes_ = 0;
  std::uint64_t position_ = 0;
  bool refused_ = false;
  Filling filling_;
};

}  // namespace

void Slots::add(const Slab& slab, Count slots) {
  runs_.push_back(
      {count_, slab.bytes / slots, {reinterpret_cast<std::uint64_t>(slab.data), slab.position}});
  count_ += slots;
}

Slots::Place Slots::at(Count slot) const {
  const Run& run = *std::prev(std::ranges::upper_bound(runs_, slot, {}, &Run::first_slot));
  const Bytes offset = (slot - run.first_slot) * run.slot_bytes;
  return {run.start.address + offset, run.start.position + offset};
}

Filling fill_card(const Bench& bench, const Ledger& ledger, const Layout& layout) {
  return Filler(bench, ledger, layout).fill();
}

}  // namespace kvplan

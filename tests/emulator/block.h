// The state of the block being run, shared by the scheduler and the instructions.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "kernels/device/enqueue.h"
#include "kernels/device/primitives.h"

namespace kvplan::emulator {

struct Thread;
using Warp = std::span<Thread>;
using Collective = void (*)(Warp);

struct PendingCopy {
  kernels::SharedAddress target;
  kernels::Words data;
  int group;
};

struct Thread {
  enum class State { kRunning, kInCollective, kAtBarrier, kDone };

  int index = 0;
  State state = State::kRunning;
  std::vector<PendingCopy> copies;
  int committed_groups = 0;

  // A collective instruction and its operands.
  Collective collective = nullptr;
  std::uint64_t scalar = 0;
  std::uint64_t shuffled = 0;
  int source_lane = 0;
  kernels::Words a{};
  kernels::Pairs b{};
  kernels::Floats c{};
};

struct Block {
  kernels::Grid grid;
  int index = 0;
  std::vector<std::byte> shared;
  Thread* running = nullptr;
};

inline Block block;

// As on a card, the block's shared memory starts after the kilobyte that CUDA reserves.
constexpr kernels::SharedAddress kSharedBase = 1024;
constexpr std::byte kPoison{0xff};  // NaN in every floating-point type here.

// Suspends the running thread until the scheduler has dealt with its state.
void park(Thread::State state);

[[noreturn]] void fault(const char* what);

}  // namespace kvplan::emulator

// Runs a grid one block at a time, and a block one warp at a time from barrier to barrier.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <numeric>
#include <random>
#include <stdexcept>

#include "emulator/block.h"
#include "emulator/emulator.h"
#include "emulator/fiber.h"

namespace kvplan::emulator {
namespace {

using kernels::kWarpLanes;
using State = Thread::State;

const std::function<void()>* thread_body = nullptr;

void run_thread() {
  (*thread_body)();
  if (!block.running->copies.empty()) fault("a thread ended with copies in flight");
  park(State::kDone);
}

Fiber& fiber_of(int thread) {
  static auto* const fibers = new std::deque<Fiber>;
  while (std::ssize(*fibers) <= thread) fibers->emplace_back(run_thread);
  return (*fibers)[thread];
}

std::vector<int> in_order(int count, std::minstd_rand& random) {
  std::vector<int> order(count);
  std::iota(order.begin(), order.end(), 0);
  if (settings.order == WarpOrder::kDescending) std::ranges::reverse(order);
  if (settings.order == WarpOrder::kRandom) std::ranges::shuffle(order, random);
  return order;
}

// Until the warp reaches a barrier or ends; says which.
State run_warp(Warp warp, const std::vector<int>& lanes) {
  for (;;) {
    for (const int lane : lanes) {
      block.running = &warp[lane];
      fiber_of(warp[lane].index).resume();
    }
    const Thread& first = warp.front();
    for (const Thread& thread : warp) {
      if (thread.state != first.state || thread.collective != first.collective) {
        fault("the lanes of a warp reached different instructions");
      }
    }
    if (first.state != State::kInCollective) return first.state;
    first.collective(warp);
  }
}

void run_block(std::minstd_rand& random) {
  block.shared = std::vector<std::byte>(block.grid.shared_bytes, kPoison);
  std::vector<Thread> threads(block.grid.threads);
  for (int i = 0; i < block.grid.threads; ++i) threads[i].index = i;
  const int warps = block.grid.threads / kWarpLanes;
  const std::vector<int> lanes = in_order(kWarpLanes, random);
  for (;;) {
    int done = 0;
    for (const std::size_t warp : in_order(warps, random)) {
      if (run_warp({&threads[warp * kWarpLanes], kWarpLanes}, lanes) == State::kDone) ++done;
    }
    if (done == warps) return;
    if (done > 0) fault("a warp ended while others waited at a barrier");
  }
}

}  // namespace

void park(State state) {
  block.running->state = state;
  fiber_of(block.running->index).yield();
}

void fault(const char* what) {
  std::fprintf(stderr, "emulator: %s (block %d, thread %d)\n", what, block.index,
               block.running->index);
  std::abort();
}

}  // namespace kvplan::emulator

void kvplan::kernels::run_grid(Grid grid, const std::function<void()>& thread) {
  constexpr int kMostThreads = 1024;
  constexpr int kMostSharedBytes = 227 << 10;
  if (grid.blocks < 1 || grid.threads < 1 || grid.threads > kMostThreads ||
      grid.threads % kWarpLanes != 0 || grid.shared_bytes > kMostSharedBytes) {
    throw std::runtime_error("the emulator cannot start a grid of this size");
  }
  if (emulator::recording) {
    emulator::recording->emplace_back([=] { run_grid(grid, thread); });
    return;
  }
  emulator::thread_body = &thread;
  emulator::block.grid = grid;
  std::minstd_rand random(emulator::settings.seed);
  for (const int index : emulator::in_order(grid.blocks, random)) {
    emulator::block.index = index;
    emulator::run_block(random);
  }
}

// The primitives of kernels/device/primitives.h, on the CPU.
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <numeric>

#include "emulator/block.h"
#include "emulator/emulator.h"
#include "emulator/fragments.h"
#include "kernels/reference.h"

namespace kvplan::emulator {
namespace {

using kernels::Element;
using kernels::kChunkBytes;
using kernels::kWarpLanes;

std::byte* shared_chunk(std::uint64_t address) {
  if (address % kChunkBytes != 0) fault("a misaligned shared address");
  if (address < kSharedBase || address - kSharedBase + kChunkBytes > block.shared.size()) {
    fault("an address outside shared memory");
  }
  return &block.shared[address - kSharedBase];
}

kernels::Words global_chunk(std::uint64_t address) {
  if (address % kChunkBytes != 0) fault("a misaligned global address");
  return *std::bit_cast<const kernels::Words*>(address);
}

// Waits for the rest of the warp; the instruction then runs once, on everyone's operands.
Thread& join(Collective collective) {
  Thread& thread = *block.running;
  thread.collective = collective;
  park(Thread::State::kInCollective);
  return thread;
}

void run_shuffle(Warp warp) {
  for (Thread& thread : warp) thread.shuffled = warp[thread.source_lane % kWarpLanes].scalar;
}

void run_vote(Warp warp) {
  const bool any = std::ranges::any_of(warp, &Thread::scalar);
  for (Thread& thread : warp) thread.shuffled = any ? 1 : 0;
}

// A matrix's eight rows are read in one pass if each lies in its own four banks.
void count_conflicts(Warp rows) {
  std::array<int, kernels::kLineBytes / kChunkBytes> uses{};
  for (const Thread& row : rows) ++uses[row.scalar / kChunkBytes % uses.size()];
  counters.bank_conflicts += std::ranges::max(uses) - 1;
}

template <bool kTransposed>
void run_ldmatrix(Warp warp) {
  ++counters.matrix_loads;
  for (int first = 0; first < kWarpLanes; first += 8) count_conflicts(warp.subspan(first, 8));
  std::array<std::array<std::uint16_t, 8>, kWarpLanes> rows;
  for (int lane = 0; lane < kWarpLanes; ++lane) {
    std::memcpy(&rows[lane], shared_chunk(warp[lane].scalar), kChunkBytes);
  }
  for (int lane = 0; lane < kWarpLanes; ++lane) {
    const auto element = [&](int value) -> std::uint32_t {
      const Place place = place_in_rows(lane, value, kTransposed);
      return rows[place.row][place.column];
    };
    for (int i = 0; i < 4; ++i) warp[lane].a[i] = element(2 * i) | element(2 * i + 1) << 16;
  }
}

template <Element kElement>
void run_mma(Warp warp) {
  static const std::vector<float> values = [] {
    std::vector<float> table(1 << 16);
    for (std::uint32_t bits = 0; bits < table.size(); ++bits) {
      table[bits] = static_cast<float>(kernels::decode_element(kElement, bits));
    }
    return table;
  }();
  const auto unpack = [](kernels::Pair pair, int value) {
    return values[pair >> value % 2 * 16 & 0xffff];
  };

  using Line = std::array<float, 16>;
  std::array<Line, 16> a_rows;
  std::array<Line, 8> b_columns;
  for (int lane = 0; lane < kWarpLanes; ++lane) {
    const Thread& thread = warp[lane];
    for (int value = 0; value < 8; ++value) {
      const Place place = place_in_a(lane, value);
      a_rows[place.row][place.column] = unpack(thread.a[value / 2], value);
    }
    for (int value = 0; value < 4; ++value) {
      const Place place = place_in_b(lane, value);
      b_columns[place.column][place.row] =
          unpack(value < 2 ? thread.b.first : thread.b.second, value);
    }
  }
  for (int lane = 0; lane < kWarpLanes; ++lane) {
    for (int value = 0; value < 4; ++value) {
      const Place place = place_in_c(lane, value);
      const Line& row = a_rows[place.row];
      warp[lane].c[value] +=
          std::inner_product(row.begin(), row.end(), b_columns[place.column].begin(), 0.0F);
    }
  }
}

// To nearest, ties to even. A carry out of the mantissa lands in the exponent, as it should.
std::uint32_t round_to_16_bits(Element element, float value) {
  const int mantissa_bits = element == Element::kBf16 ? 7 : 10;
  const int lowest_exponent = element == Element::kBf16 ? -126 : -14;
  const int infinity = 0x7fff >> mantissa_bits << mantissa_bits;
  if (std::isnan(value)) return 0x7fff;
  const std::uint32_t sign = std::signbit(value) ? 0x8000 : 0;
  if (std::isinf(value)) return sign | infinity;
  const int exponent = std::max(std::ilogb(value), lowest_exponent);
  const auto mantissa =
      static_cast<int>(std::rint(std::ldexp(std::abs(value), mantissa_bits - exponent)));
  return sign | std::min(((exponent - lowest_exponent) << mantissa_bits) + mantissa, infinity);
}

std::uint32_t fp8_as_fp16(std::uint32_t byte) {
  static const std::array<std::uint32_t, 256> table = [] {
    std::array<std::uint32_t, 256> halves{};
    for (std::uint32_t bits = 0; bits < halves.size(); ++bits) {
      halves[bits] = round_to_16_bits(
          Element::kFp16, static_cast<float>(kernels::decode_element(Element::kFp8, bits)));
    }
    return halves;
  }();
  return table[byte & 0xff];
}

}  // namespace
}  // namespace kvplan::emulator

namespace kvplan::kernels {

using emulator::block;

int thread_index() { return block.running->index; }
int block_index() { return block.index; }
int block_threads() { return block.grid.threads; }
int grid_blocks() { return block.grid.blocks; }
void block_barrier() { emulator::park(emulator::Thread::State::kAtBarrier); }

std::uint64_t shuffle(std::uint64_t value, int source_lane) {
  block.running->scalar = value;
  block.running->source_lane = source_lane;
  return emulator::join(emulator::run_shuffle).shuffled;
}

float shuffle_xor(float value, int lane_mask) {
  const std::uint64_t bits = shuffle(std::bit_cast<std::uint32_t>(value), lane_index() ^ lane_mask);
  return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
}

bool any_lane(bool condition) {
  block.running->scalar = condition ? 1 : 0;
  return emulator::join(emulator::run_vote).shuffled != 0;
}

SharedAddress shared_base() { return emulator::kSharedBase; }

Floats load_shared(SharedAddress address) {
  Floats values;
  std::memcpy(values.data(), emulator::shared_chunk(address), kChunkBytes);
  return values;
}

void store_shared(SharedAddress address, const Floats& values) {
  std::memcpy(emulator::shared_chunk(address), values.data(), kChunkBytes);
}

// The data may land at any time until the wait, so the target is NaN for all of that time. That
// shows a buffer refilled too early as well as one read too early.
void copy_async(SharedAddress target, std::uint64_t source, bool live) {
  std::fill_n(emulator::shared_chunk(target), kChunkBytes, emulator::kPoison);
  if (live) emulator::counters.copied_bytes += kChunkBytes;
  block.running->copies.push_back(
      {target, live ? emulator::global_chunk(source) : Words{}, block.running->committed_groups});
}

void commit_copies() { ++block.running->committed_groups; }

void wait_copies(int pending) {
  if (pending < 0 || pending > kMaxStages - 2) emulator::fault("a wait that is not compiled");
  auto& copies = block.running->copies;
  auto copy = copies.begin();
  for (; copy != copies.end() && copy->group < block.running->committed_groups - pending; ++copy) {
    std::memcpy(emulator::shared_chunk(copy->target), copy->data.data(), kChunkBytes);
  }
  copies.erase(copies.begin(), copy);
}

Words load_matrices(SharedAddress row) {
  block.running->scalar = row;
  return emulator::join(emulator::run_ldmatrix<false>).a;
}

Words load_matrices_transposed(SharedAddress row) {
  block.running->scalar = row;
  return emulator::join(emulator::run_ldmatrix<true>).a;
}

void multiply_add(Element element, Floats& c, const Words& a, Pairs b) {
  block.running->a = a;
  block.running->b = b;
  block.running->c = c;
  c = emulator::join(element == Element::kBf16 ? emulator::run_mma<Element::kBf16>
                                               : emulator::run_mma<Element::kFp16>)
          .c;
}

Pair round_pair(Element element, float first, float second) {
  return emulator::round_to_16_bits(element, first) | emulator::round_to_16_bits(element, second)
                                                          << 16;
}

std::uint32_t swap_middle_bytes(std::uint32_t word) {
  return (word & 0xff0000ff) | (word >> 8 & 0xff00) | (word << 8 & 0xff0000);
}

Pairs widen_fp8(std::uint32_t word) {
  using emulator::fp8_as_fp16;
  if (!emulator::settings.converts_fp8) return shift_fp8(word);
  return {fp8_as_fp16(word) | fp8_as_fp16(word >> 8) << 16,
          fp8_as_fp16(word >> 16) | fp8_as_fp16(word >> 24) << 16};
}

float fp8_divisor() { return emulator::settings.converts_fp8 ? 1 : kShiftedFp8Divisor; }
float fast_exp2(float x) { return std::exp2(x); }
float fast_log2(float x) { return std::log2(x); }

Words load_streaming(std::uint64_t address) {
  emulator::counters.streamed_bytes += kChunkBytes;
  return emulator::global_chunk(address);
}

void atomic_add(std::uint32_t* total, std::uint32_t value) { *total += value; }

}  // namespace kvplan::kernels

// Everything that the kernels ask of the hardware. Under nvcc, ptx.cuh defines these; under a host
// compiler, whatever is linked in does, which is how the tests run the same kernels on a CPU.
#pragma once

#include <array>
#include <cstdint>

#include "kernels/launch.h"
#include "kernels/variants.h"

#ifdef __CUDACC__
#define KVPLAN_DEVICE __device__ __forceinline__
#define KVPLAN_PRIMITIVE KVPLAN_DEVICE
#define KVPLAN_KERNEL(threads, blocks_per_sm) __global__ __launch_bounds__(threads, blocks_per_sm)
#define KVPLAN_UNROLL _Pragma("unroll")
#define KVPLAN_NO_UNROLL _Pragma("unroll 1")
#else
#define KVPLAN_DEVICE inline
#define KVPLAN_PRIMITIVE
#define KVPLAN_KERNEL(threads, blocks_per_sm)
#define KVPLAN_UNROLL
#define KVPLAN_NO_UNROLL
#endif

namespace kvplan::kernels {

using SharedAddress = std::uint32_t;
using Pair = std::uint32_t;  // Two 16-bit floats, the first in the low half.

struct alignas(16) Words : std::array<std::uint32_t, 4> {};
struct alignas(16) Floats : std::array<float, 4> {};
struct alignas(8) FloatPair {
  float first;
  float second;
};
struct Pairs {
  Pair first;
  Pair second;
};

KVPLAN_PRIMITIVE int thread_index();
KVPLAN_PRIMITIVE int block_index();
KVPLAN_PRIMITIVE int block_threads();
KVPLAN_PRIMITIVE int grid_blocks();
KVPLAN_PRIMITIVE void block_barrier();

// Every lane of the warp must make these calls together.
KVPLAN_PRIMITIVE float shuffle_xor(float value, int lane_mask);
KVPLAN_PRIMITIVE std::uint64_t shuffle(std::uint64_t value, int source_lane);
KVPLAN_PRIMITIVE bool any_lane(bool condition);

// The start of the block's shared memory, a multiple of kLineBytes.
KVPLAN_PRIMITIVE SharedAddress shared_base();
KVPLAN_PRIMITIVE Floats load_shared(SharedAddress address);
KVPLAN_PRIMITIVE void store_shared(SharedAddress address, const Floats& values);

// cp.async: 16 bytes from global memory, or, unless `live`, 16 zeros and no read.
KVPLAN_PRIMITIVE void copy_async(SharedAddress target, std::uint64_t source, bool live);
KVPLAN_PRIMITIVE void commit_copies();
// Until all but this thread's `pending` newest groups have arrived; at most kMaxStages - 2.
KVPLAN_PRIMITIVE void wait_copies(int pending);

// ldmatrix.x4: lanes 8i to 8i + 7 name the rows of 8 x 8 matrix i, which arrives in word i.
// Lane l gets elements 2(l % 4) and 2(l % 4) + 1 of row l / 4, or of that column when transposed.
KVPLAN_PRIMITIVE Words load_matrices(SharedAddress row);
KVPLAN_PRIMITIVE Words load_matrices_transposed(SharedAddress row);

// mma.m16n8k16: c += a b, in bf16 or fp16. With g = lane / 4 and t = 2 (lane % 4), a lane holds the
// pairs that start at a(g, t), a(g + 8, t), a(g, t + 8), a(g + 8, t + 8); b(t, g), b(t + 8, g);
// c(g, t), c(g + 8, t). Pairs of a and c run along a row, and those of b down a column.
KVPLAN_PRIMITIVE void multiply_add(Element element, Floats& c, const Words& a, Pairs b);

KVPLAN_PRIMITIVE Pair round_pair(Element element, float first, float second);
KVPLAN_PRIMITIVE std::uint32_t swap_middle_bytes(std::uint32_t word);
// Four E4M3 bytes as fp16, each divided by fp8_divisor().
KVPLAN_PRIMITIVE Pairs widen_fp8(std::uint32_t word);
KVPLAN_PRIMITIVE float fp8_divisor();
KVPLAN_PRIMITIVE float fast_exp2(float x);
KVPLAN_PRIMITIVE float fast_log2(float x);

// A load that does not displace anything in L1.
KVPLAN_PRIMITIVE Words load_streaming(std::uint64_t address);
KVPLAN_PRIMITIVE void atomic_add(std::uint32_t* total, std::uint32_t value);

// For cards that cannot convert fp8. E4M3's fields, moved to where fp16 has them, keep their value
// but for the difference of the exponent biases, 2^8. The two NaN codes become numbers.
constexpr float kShiftedFp8Divisor = 256;
KVPLAN_DEVICE Pair shift_fp8_high_bytes(std::uint32_t word) {
  return (word & 0x80008000) | ((word >> 1) & 0x3f803f80);
}
KVPLAN_DEVICE Pairs shift_fp8(std::uint32_t word) {
  const std::uint32_t swapped = swap_middle_bytes(word);
  return {shift_fp8_high_bytes(swapped << 8), shift_fp8_high_bytes(swapped)};
}

// By value: device code cannot take a reference to a constant, as std::min would.
template <class T>
KVPLAN_DEVICE T smaller(T a, T b) {
  return b < a ? b : a;
}

KVPLAN_DEVICE int lane_index() { return thread_index() & (kWarpLanes - 1); }
KVPLAN_DEVICE int warp_index() {
  return static_cast<int>(static_cast<unsigned>(thread_index()) / kWarpLanes);
}

}  // namespace kvplan::kernels

#ifdef __CUDACC__
#include "kernels/device/ptx.cuh"
#endif

#include "tests/kernels/cases/probe.h"

#include <cstring>

#include "kernels/device/enqueue.h"
#include "kernels/device/primitives.h"

namespace kvplan::kernels {
namespace {

struct ProbeParams {
  const ProbeInput* inputs;
  ProbeOutput* outputs;
  Element element;
};

template <class To, class From>
KVPLAN_DEVICE To same_bits(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(static_cast<void*>(&to), &from, sizeof(To));
  return to;
}

constexpr int kRegionBytes = kWarpLanes * kChunkBytes;

KVPLAN_KERNEL(kWarpLanes, 1) void probe_kernel(const ProbeParams params) {
  using Four = std::array<std::uint16_t, 4>;
  using Eight = std::array<std::uint16_t, 8>;
  const int lane = lane_index();
  const ProbeInput& in = params.inputs[lane];
  ProbeOutput& out = params.outputs[lane];
  const SharedAddress own = shared_base() + lane * kChunkBytes;
  const auto row = reinterpret_cast<std::uint64_t>(&in.row);

  store_shared(own + kRegionBytes, {{1, 2, 3, 4}});
  store_shared(own + 2 * kRegionBytes, same_bits<Floats>(in.c));
  block_barrier();
  copy_async(own, row, true);
  commit_copies();
  copy_async(own + kRegionBytes, 0, false);
  commit_copies();
  wait_copies(1);
  block_barrier();
  out.matrices = same_bits<Eight>(load_matrices(own));
  out.transposed = same_bits<Eight>(load_matrices_transposed(own));
  wait_copies(0);
  out.zero_filled = load_shared(own + kRegionBytes);
  out.neighbour_c = load_shared((own ^ kChunkBytes) + 2 * kRegionBytes);
  out.streamed = same_bits<Eight>(load_streaming(row));

  auto product = same_bits<Floats>(in.c);
  multiply_add(params.element, product, same_bits<Words>(in.a), same_bits<Pairs>(in.b));
  out.product = product;
  out.widened = same_bits<Four>(widen_fp8(in.bytes));
  out.shifted = same_bits<Four>(shift_fp8(in.bytes));
  out.divisor = fp8_divisor();
  out.rounded = same_bits<std::array<std::uint16_t, 2>>(
      round_pair(params.element, in.floats[0], in.floats[1]));
  out.swapped = swap_middle_bytes(in.bytes);
  out.shuffled = shuffle((static_cast<std::uint64_t>(lane) << 40) + lane, kWarpLanes - 1 - lane);
  out.shuffled_xor = shuffle_xor(in.floats[0], 2);
  out.any_bytes = any_lane(in.bytes != 0) ? 1 : 0;
  out.exp2 = fast_exp2(in.floats[0]);
  out.log2 = fast_log2(in.floats[1]);
}

}  // namespace

void launch_probe(Element element, const ProbeInput* inputs, ProbeOutput* outputs) {
  enqueue(probe_kernel, {1, kWarpLanes, 3 * kRegionBytes}, ProbeParams{inputs, outputs, element},
          nullptr);
}

}  // namespace kvplan::kernels

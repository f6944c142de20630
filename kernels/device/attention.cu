// Paged, split-KV decode attention on tensor cores: one pipeline for MHA, GQA, MQA and MLA.
#include <algorithm>
#include <bit>
#include <numbers>
#include <utility>

#include "kernels/device/enqueue.h"
#include "kernels/device/merge.h"
#include "kernels/device/tile_loader.h"
#include "kernels/device/warp_attention.h"

namespace kvplan::kernels {
namespace {

// Shared memory is a ring of tiles, then room to exchange scores. While one tile is used, all the
// others are being loaded.
template <class L>
KVPLAN_KERNEL(L::kThreadsPerSm, 1)
void attention_kernel(const AttentionParams params) {
  // Blocks that read the same tokens are neighbours, so that the later one finds them in L2.
  const int worker = block_index() / params.head_blocks;
  const int warp =
      block_index() % params.head_blocks * (block_threads() / kWarpLanes) + warp_index();
  const int first_head = warp / L::kColumnWarps * kWarpHeads;
  const SharedAddress ring = shared_base();
  const SharedAddress ring_end = ring + params.stages * L::kTileBytes;

  TileLoader<L> loader(params, worker);
  SharedAddress spare = ring;
  KVPLAN_NO_UNROLL
  for (; spare + L::kTileBytes != ring_end; spare += L::kTileBytes) {
    loader.start_copies(spare);
    loader.find_next_tile();
  }

  for (int index = worker; index != kNoIndex; index = params.segments[index].next) {
    const Segment& segment = params.segments[index];
    WarpAttention<L> attention(params, segment.item, first_head);
    int tokens_left = segment.tokens;
    do {
      wait_copies(params.stages - 2);
      // Now everyone's part of the next tile has arrived, and everyone is done with the last.
      block_barrier();
      loader.start_copies(spare);
      const SharedAddress tile = spare + L::kTileBytes == ring_end ? ring : spare + L::kTileBytes;
      const auto scores = attention.score(tile, tokens_left, ring_end);
      // Not earlier: the look-up would share a scoreboard with the queries' loads, and every
      // tile's first product would wait for it.
      loader.find_next_tile();
      attention.absorb(scores, tile);
      spare = tile;
      tokens_left -= L::kTileTokens;
    } while (tokens_left > 0);
    attention.write(segment.item, segment.partial);
  }
}

KVPLAN_KERNEL(kMaxMergeThreads, 1) void merge_kernel(const MergeParams params) {
  merge_partials(params);
}

using AttentionKernel = void (*)(AttentionParams);

template <Element kElement, int... kIndex>
AttentionKernel kernel_of(int variant, std::integer_sequence<int, kIndex...> /*all*/) {
  return std::array<AttentionKernel, sizeof...(kIndex)>{
      attention_kernel<Layout<kIndex, kElement>>...}
      .at(variant);
}

AttentionKernel prepared_kernel(const Shape& shape, const Tiling& tiling) {
  constexpr std::make_integer_sequence<int, kVariants.size()> kAll;
  AttentionKernel kernel = kernel_of<Element::kBf16>(tiling.variant, kAll);
  if (shape.element == Element::kFp16) kernel = kernel_of<Element::kFp16>(tiling.variant, kAll);
  if (shape.element == Element::kFp8) kernel = kernel_of<Element::kFp8>(tiling.variant, kAll);
  allow_all_shared_memory(kernel);
  return kernel;
}

void launch_merge(const WorkPlan& plan, const Merge* merges, const Results& results,
                  Stream stream) {
  // As many slices as the longest merge can use, but no more than keep the grid to about one wave.
  constexpr std::int64_t kWaveThreads = 1 << 17;
  const int rows = static_cast<int>(plan.merges.size()) * results.group;
  const int row_threads = results.value_dim / 4;
  const auto affordable = static_cast<unsigned>(kWaveThreads / rows / row_threads);
  const auto useful = static_cast<unsigned>(ceil_div(plan.most_partials, kMergeBatch));
  const int slices =
      static_cast<int>(std::min(std::bit_ceil(useful), std::bit_floor(std::max(affordable, 1U))));
  // Many slices mean few rows, which narrow blocks spread over more multiprocessors.
  const int whole_row =
      static_cast<int>(std::bit_ceil<unsigned>(std::max(row_threads, kWarpLanes)));
  const int width = slices > 4 ? 8 : whole_row;
  const int threads = std::min(slices * width, kMaxMergeThreads);
  const int column_blocks = ceil_div(row_threads, width);
  enqueue(merge_kernel, {rows * column_blocks, threads, threads * kMergeSharedBytesPerThread},
          MergeParams{merges, results, plan.shape.query_element(), width, column_blocks}, stream);
}

}  // namespace

void launch_attention(const WorkPlan& plan, const AttentionBuffers& buffers, Stream stream) {
  if (plan.workers == 0) return;
  const Shape& shape = plan.shape;
  const Tiling& tiling = plan.tiling;
  auto* workspace = static_cast<float*>(buffers.workspace);
  const AttentionParams params{
      .segments = static_cast<const Segment*>(buffers.tables),
      .pages = buffers.pages,
      .queries = static_cast<const std::uint16_t*>(buffers.queries),
      .results = {.outputs = static_cast<std::uint16_t*>(buffers.outputs),
                  .partial_outputs = workspace,
                  .partial_log_sums =
                      workspace + std::int64_t{plan.partials} * shape.group() * shape.value_dim,
                  .group = shape.group(),
                  .value_dim = shape.value_dim},
      .key_dim = shape.key_dim,
      .row_bytes = shape.row_bytes(),
      .page_tokens = shape.page_tokens,
      .tile_pages = tiling.tile_tokens / shape.page_tokens,
      .tile_rows = tiling.tile_tokens % shape.page_tokens,
      .stages = tiling.stages,
      .head_blocks = tiling.head_blocks,
      .score_scale = static_cast<float>(shape.score_scale() * std::numbers::log2e),
      .value_scale = shape.value_scale,
  };
  enqueue(prepared_kernel(shape, tiling),
          {plan.workers * tiling.head_blocks, tiling.threads, tiling.shared_bytes}, params, stream);
  if (plan.merges.empty()) return;
  const auto* merges = reinterpret_cast<const Merge*>(params.segments + plan.segments.size());
  launch_merge(plan, merges, params.results, stream);
}

void load_attention_kernels(const Shape& shape, const Tiling& tiling) {
  load_kernel(prepared_kernel(shape, tiling));
  load_kernel(merge_kernel);
}

}  // namespace kvplan::kernels

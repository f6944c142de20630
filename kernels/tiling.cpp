#include "kernels/tiling.h"

#include <algorithm>
#include <stdexcept>

#include "kernels/variants.h"

namespace kvplan::kernels {
namespace {

constexpr int kReservedSharedBytes = 1024;  // CUDA keeps this much for each resident block.
constexpr int kMaxBlocksPerSm = 8;          // More would only lengthen the merge.
constexpr int kMaxPageTokens = 1 << 30;     // The kernel counts rows in an int.
constexpr int kWantedStages = 3;            // Two tiles in flight while one is used.

const Variant* find_variant(const Shape& shape) {
  const auto* found = std::ranges::find_if(kVariants, [&](const Variant& variant) {
    return variant.latent == shape.latent && variant.key_dim >= shape.key_dim &&
           variant.value_dim >= shape.value_dim;
  });
  return found == kVariants.end() ? nullptr : found;
}

bool well_formed(const Shape& shape) {
  return std::min({shape.query_heads, shape.kv_heads, shape.key_dim, shape.value_dim,
                   shape.page_tokens}) > 0 &&
         shape.page_tokens <= kMaxPageTokens && shape.window_tokens >= 0 && shape.key_scale > 0 &&
         (!shape.latent || shape.value_dim <= shape.key_dim);
}

// As many blocks on a multiprocessor as still leaves each a full pipeline. Blocks are independent,
// so one that is starting or finishing a sequence leaves the others' loads in flight.
Tiling fit_to_card(const Shape& shape, const Variant& variant, const Card& card) {
  Tiling tiling;
  tiling.variant = static_cast<int>(&variant - kVariants.data());
  tiling.tile_tokens = variant.tile_tokens(shape.element);
  const int head_warps = ceil_div(shape.group(), kWarpHeads);
  tiling.head_blocks = ceil_div(head_warps, kMaxBlockWarps / variant.column_warps);
  tiling.head_warps = ceil_div(head_warps, tiling.head_blocks);
  const int warps = tiling.head_warps * variant.column_warps;
  tiling.threads = warps * kWarpLanes;

  const int tile_bytes = variant.tile_bytes(shape.element);
  const int exchange_bytes = warps * variant.exchange_bytes_per_warp(shape.element);
  const auto stages_with = [&](int blocks) {
    const int share = card.shared_bytes_per_sm / blocks - kReservedSharedBytes;
    const int room = std::min(share, card.shared_bytes_per_block) - exchange_bytes;
    return std::min(room / tile_bytes, kMaxStages);
  };
  int blocks = std::min(variant.warps_per_sm / warps, kMaxBlocksPerSm);
  while (blocks > 1 && stages_with(blocks) < kWantedStages) --blocks;
  tiling.stages = stages_with(blocks);
  tiling.shared_bytes = tiling.stages * tile_bytes + exchange_bytes;
  tiling.workers = std::max(1, blocks * card.multiprocessors / tiling.head_blocks);
  return tiling;
}

}  // namespace

std::optional<std::string> why_unsupported(const Shape& shape, const Card& card) {
  using std::to_string;
  if (card.compute_capability < 80) {
    return "the attention kernels need compute capability 8.0 or later, and this card has " +
           to_string(card.compute_capability / 10) + "." + to_string(card.compute_capability % 10);
  }
  if (!well_formed(shape)) return "the layer's head counts and sizes do not describe attention";
  if (shape.query_heads % shape.kv_heads != 0) {
    return to_string(shape.query_heads) + " query heads do not divide evenly among " +
           to_string(shape.kv_heads) + " KV heads";
  }
  const std::string sizes =
      "keys of " + to_string(shape.key_dim) + " and values of " + to_string(shape.value_dim);
  const Variant* variant = find_variant(shape);
  if (variant == nullptr) return sizes + " are wider than any attention kernel";
  const int multiple = kChunkBytes / element_bytes(shape.element);
  if (shape.key_dim % multiple != 0 || shape.value_dim % multiple != 0) {
    return sizes + " are not both multiples of " + to_string(multiple) + ", as the kernels need";
  }
  if (fit_to_card(shape, *variant, card).stages < 2) {
    return sizes + " need more shared memory than this card has";
  }
  return std::nullopt;
}

Tiling choose_tiling(const Shape& shape, const Card& card) {
  if (const auto reason = why_unsupported(shape, card)) throw std::invalid_argument(*reason);
  return fit_to_card(shape, *find_variant(shape), card);
}

}  // namespace kvplan::kernels

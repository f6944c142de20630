#include "verify/layout.h"

#include <algorithm>
#include <tuple>

#include "core/errors.h"
#include "verify/regions.h"

namespace kvplan {
namespace {

constexpr Bytes kSlotAlignment = 128;  // a cache line
constexpr Bytes kReadAlignment = 16;   // the kernels' loads

void add_region(Layout& layout, const Region& region, Bytes offset) {
  const auto key = [](const Part& part) {
    return std::tuple(part.label, part.read_bytes, part.plain_reason, part.tokens, part.pages,
                      part.shape ? part.shape->page_tokens : 0);
  };
  auto part = std::ranges::find(layout.parts, key(region.part), key);
  if (part == layout.parts.end()) part = layout.parts.insert(part, region.part);
  part->offsets.push_back(offset);
  part->borrowed_offsets.insert(part->borrowed_offsets.end(), region.borrowers, offset);
}

// The kernels' regions come first, so that they stay aligned. What follows the last is padding.
void place(Layout& layout, std::vector<Region> regions) {
  Bytes end = 0;
  for (Region& region : regions) {
    Part& part = region.part;
    if (!part.shape) continue;
    const Bytes bytes = times(part.pages, part.shape->page_bytes());
    if (bytes > layout.conversation_bytes - end) {
      part.shape.reset();
      part.plain_reason = kOwnFormat;
      continue;
    }
    add_region(layout, region, end);
    end += bytes;
  }
  for (Region& region : regions) {
    if (region.part.shape) continue;
    const Bytes bytes = std::min(region.part.read_bytes, layout.conversation_bytes - end);
    layout.short_bytes += region.part.read_bytes - bytes;
    region.part.read_bytes = bytes / kReadAlignment * kReadAlignment;
    if (region.part.read_bytes > 0)
      add_region(layout, region, end / kReadAlignment * kReadAlignment);
    end += bytes;
  }
}

// What conversations can take over all pools, given that each takes its share of every one.
Bytes usable_bytes(const Deployment& deployment, Bytes conversation_bytes) {
  Bytes usable = deployment.ledger.pool_bytes;
  for (const Pool& pool : deployment.expected.pools) {
    const Bytes share = pool.conversation_bytes(deployment.context);
    if (share == 0) continue;
    const Bytes rest = scaled(conversation_bytes, ratio(pool.usable_bytes % share, share));
    usable = std::min(usable, plus(times(pool.usable_bytes / share, conversation_bytes),
                                   std::min(rest, conversation_bytes - 1)));
  }
  return usable;
}

}  // namespace

Layout lay_out(const Deployment& deployment, const kernels::Card& card) {
  Layout layout;
  for (const Pool& pool : deployment.expected.pools) {
    layout.conversation_bytes =
        plus(layout.conversation_bytes, pool.conversation_bytes(deployment.context));
  }
  if (layout.conversation_bytes == 0) reject("this GPU's layers hold no cache to verify");
  layout.slot_bytes = round_up(layout.conversation_bytes, kSlotAlignment);
  layout.unusable_bytes =
      deployment.ledger.pool_bytes - usable_bytes(deployment, layout.conversation_bytes);
  layout.element = kernel_element(deployment.dtype).value_or(kernels::Element::kBf16);
  place(layout, regions_of(deployment, card));
  return layout;
}

}  // namespace kvplan

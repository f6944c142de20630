#include "verify/arena.h"

#include <algorithm>

#include "core/errors.h"

namespace kvplan {

Arena::Arena(Device& device, Bytes granule_bytes, std::optional<Bytes> keep_free_bytes)
    : device_(device),
      granule_bytes_(granule_bytes),
      keep_free_bytes_(keep_free_bytes),
      free_at_start_bytes_(device.free_bytes()) {}

Arena::~Arena() {
  for (const Block& block : blocks_) device_.release(block.data);
}

std::byte* Arena::try_take(Bytes bytes) {
  const Bytes rounded_size = round_up(bytes, granule_bytes_);
  if (shared()) {
    // Memory that has not been written yet may still show as free.
    const Bytes free_bytes = std::min(device_.free_bytes(), free_at_start_bytes_ - rounded_bytes_);
    if (free_bytes - rounded_size < *keep_free_bytes_) return nullptr;
  }
  std::byte* data = device_.allocate(bytes);
  if (!data) return nullptr;
  blocks_.push_back({data, bytes});
  requested_bytes_ += bytes;
  rounded_bytes_ += rounded_size;
  return data;
}

std::byte* Arena::take(Bytes bytes) {
  if (std::byte* data = try_take(bytes)) return data;
  throw UnavailableError(fmt::format(
      "there is no room for {} of working memory; try fewer --conversations", format_bytes(bytes)));
}

void Arena::give_back(std::byte* data) {
  const auto block = std::ranges::find(blocks_, data, &Block::data);
  device_.release(data);
  requested_bytes_ -= block->bytes;
  rounded_bytes_ -= round_up(block->bytes, granule_bytes_);
  blocks_.erase(block);
}

Bytes Arena::consumed_bytes() const {
  if (shared()) return rounded_bytes_;
  return std::max(requested_bytes_, free_at_start_bytes_ - device_.free_bytes());
}

Bytes Arena::context_bytes() const {
  return shared() ? 0 : device_.info().total_bytes - free_at_start_bytes_;
}

}  // namespace kvplan

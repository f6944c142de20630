#pragma once

#include <optional>
#include <vector>

#include "verify/device.h"

namespace kvplan {

// Owns a run's device memory, and knows what it has really cost.
class Arena {
 public:
  Arena(Device& device, Bytes granule_bytes, std::optional<Bytes> keep_free_bytes);
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena();

  // Null when the allocator refuses, or when it would leave less free than was promised.
  std::byte* try_take(Bytes bytes);
  std::byte* take(Bytes bytes);  // throws UnavailableError instead
  void give_back(std::byte* data);

  Bytes requested_bytes() const { return requested_bytes_; }
  // The fall in free memory. Where others move that too, the requests rounded as CUDA rounds them.
  Bytes consumed_bytes() const;
  // What opening the card took; zero where that cannot be told from others' use.
  Bytes context_bytes() const;
  Bytes free_at_start_bytes() const { return free_at_start_bytes_; }
  bool shared() const { return keep_free_bytes_.has_value(); }

 private:
  struct Block {
    std::byte* data;
    Bytes bytes;
  };

  Device& device_;
  Bytes granule_bytes_;
  std::optional<Bytes> keep_free_bytes_;
  Bytes free_at_start_bytes_;
  Bytes requested_bytes_ = 0;
  Bytes rounded_bytes_ = 0;
  std::vector<Block> blocks_;
};

}  // namespace kvplan

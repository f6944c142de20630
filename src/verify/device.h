#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "kernels/launch.h"
#include "verify/card_info.h"

namespace kvplan {

// Recorded launches.
class Graph {
 public:
  virtual ~Graph() = default;
  virtual double run_ms() = 0;  // runs them once, after earlier work, and waits
};

// One open card. Work runs in the order it is given. A failure throws std::runtime_error.
class Device {
 public:
  explicit Device(CardInfo info) : info_(std::move(info)) {}
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  virtual ~Device() = default;

  const CardInfo& info() const { return info_; }
  kernels::Card card() const {
    return {info_.compute_capability, info_.multiprocessors, info_.shared_bytes_per_block,
            info_.shared_bytes_per_sm};
  }

  virtual Bytes free_bytes() = 0;
  virtual std::byte* allocate(Bytes bytes) = 0;  // null when memory has run out
  virtual void release(std::byte* data) noexcept = 0;
  virtual void set(std::byte* data, std::uint8_t value, Bytes bytes) = 0;
  virtual void upload(std::byte* to, std::span<const std::byte> from) = 0;    // waits
  virtual void download(std::span<std::byte> to, const std::byte* from) = 0;  // waits
  virtual std::unique_ptr<Graph> record(const std::function<void()>& launches) = 0;

  // As in kernels/launch.h. Only these may be recorded.
  virtual void fill(std::byte* data, Bytes bytes, kernels::Element element, std::uint64_t position,
                    std::byte* checksum) = 0;
  virtual void read(const std::byte* data, Bytes bytes, std::byte* checksum) = 0;
  virtual void read_pages(kernels::PageTable pages, Count count, Bytes bytes_each,
                          std::byte* checksum) = 0;
  virtual void attend(const kernels::WorkPlan& plan, const kernels::AttentionBuffers& buffers) = 0;

  virtual void load_attention(const kernels::Shape& shape, const kernels::Tiling& tiling) = 0;

 private:
  CardInfo info_;
};

// The sizes and counts that a run works to. Tests scale them down.
struct Limits {
  Bytes granule_bytes = 2 * kMiB;  // what CUDA rounds a large allocation up to
  Bytes slab_bytes = 4 * kGiB;
  Bytes graph_bytes = 64 * kMiB;     // held while memory is filled, then left to the graphs
  Bytes context_bytes = kGiB;        // more in use, and over 1%, means other work
  Bytes system_bytes = kGiB;         // the least that is left to a system that shares the memory
  Count batch = 4096;                // conversations in the timed step
  Count table_entries = 1 << 24;     // in its page tables
  Count checked_elements = 1 << 27;  // of cache that the float64 reference reads
  int min_samples = 5;
  int max_samples = 25;
  double sample_ms = 250;  // past the minimum, sampling stops after this long
};

// The cards in this computer; never none.
struct Machine {
  std::vector<CardInfo> cards;
  std::function<std::unique_ptr<Device>(const CardInfo&)> open;
  Limits limits;
};

// Starts CUDA. Throws UnavailableError saying whether the build, the driver or the card is missing.
Machine local_machine();

}  // namespace kvplan

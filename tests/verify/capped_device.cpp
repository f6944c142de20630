#include "verify/capped_device.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <map>
#include <stdexcept>

#include "emulator/emulator.h"
#include "kernels/pattern.h"
#include "verify/kernel_device.h"

namespace kvplan::testing {
namespace {

void insist(bool condition, const char* rule) {
  if (!condition) throw std::logic_error(rule);
}

class CappedDevice final : public KernelDevice {
 public:
  explicit CappedDevice(CappedCard& card) : KernelDevice(card.info), card_(card) {}

  Bytes free_bytes() override { return card_.free_bytes(); }

  // Exactly as large as asked and full of NaN, so that a stray or early read shows.
  std::byte* allocate(Bytes bytes) override {
    const Bytes cost = round_up(bytes, card_.granule_bytes) +
                       (bytes >= 128 * card_.granule_bytes ? card_.surcharge_bytes : 0);
    if (cost > card_.free_bytes() - card_.withheld_bytes) {
      ++card_.refusals;
      return nullptr;
    }
    void* data = card_.sparse ? mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)
                              : std::memset(std::malloc(bytes), 0xff, bytes);
    insist(data != MAP_FAILED, "address space must be had");
    blocks_[static_cast<std::byte*>(data)] = {bytes, cost};
    card_.used_bytes += cost;
    card_.peak_bytes = std::max(card_.peak_bytes, card_.used_bytes);
    return static_cast<std::byte*>(data);
  }

  void release(std::byte* data) noexcept override {
    const Block block = blocks_.extract(data).mapped();
    card_.used_bytes -= block.cost;
    if (card_.sparse) {
      munmap(data, block.bytes);
    } else {
      std::free(data);
    }
  }

  void set(std::byte* data, std::uint8_t value, Bytes bytes) override {
    insist(recording_ == nullptr, "only kernels may be recorded");
    std::memset(data, value, bytes);
  }
  void upload(std::byte* to, std::span<const std::byte> from) override {
    insist(recording_ == nullptr, "only kernels may be recorded");
    std::ranges::copy(from, to);
  }
  void download(std::span<std::byte> to, const std::byte* from) override {
    insist(recording_ == nullptr, "only kernels may be recorded");
    std::memcpy(to.data(), from, to.size());
  }

  // As CUDA's capture does, this keeps the launches with their arguments and runs none.
  std::unique_ptr<Graph> record(const std::function<void()>& launches) override {
    auto graph = std::make_unique<Replay>(*this);
    recording_ = &graph->steps;
    launches();
    recording_ = nullptr;
    return graph;
  }

  void fill(std::byte* data, Bytes bytes, kernels::Element element, std::uint64_t position,
            std::byte* checksum) override {
    blocks_.at(data).position = position;
    if (card_.sparse && checksum) return;
    KernelDevice::fill(data, bytes, element, position, checksum);
    if (card_.after_fill && checksum) card_.after_fill(data, bytes);
  }

  void read(const std::byte* data, Bytes bytes, std::byte* checksum) override {
    enqueue([=, this] {
      if (!card_.sparse) KernelDevice::read(data, bytes, checksum);
      tick(bytes, card_.read_gb_s / (card_.slowdown ? card_.slowdown(data) : 1));
    });
  }

  void read_pages(kernels::PageTable pages, Count count, Bytes bytes_each,
                  std::byte* checksum) override {
    enqueue([=, this] {
      emulator::counters = {};
      KernelDevice::read_pages(pages, count, bytes_each, checksum);
      tick(emulator::counters.streamed_bytes, card_.read_gb_s);
    });
  }

  void attend(const kernels::WorkPlan& plan, const kernels::AttentionBuffers& buffers) override {
    insist(loaded_, "kernels are loaded before they are launched");
    enqueue([=, this] {
      visit_pages(plan, buffers.pages);
      emulator::counters = {};
      KernelDevice::attend(plan, buffers);
      tick(emulator::counters.copied_bytes, card_.attention_gb_s);
      ++card_.attention_launches;
      if (card_.after_attention) card_.after_attention(plan, buffers);
    });
  }

  void load_attention(const kernels::Shape& shape, const kernels::Tiling& tiling) override {
    insist(card_.used_bytes < card_.info.total_bytes / 2, "kernels are loaded before filling");
    KernelDevice::load_attention(shape, tiling);
    loaded_ = true;
  }

 private:
  struct Block {
    Bytes bytes;
    Bytes cost;
    std::uint64_t position = 0;
  };

  class Replay final : public Graph {
   public:
    explicit Replay(CappedDevice& device) : device_(device) {}
    double run_ms() override {
      device_.clock_ms_ = 0;
      for (const auto& step : steps) step();
      return device_.clock_ms_;
    }
    std::vector<std::function<void()>> steps;

   private:
    CappedDevice& device_;
  };

  kernels::Stream stream() const override { return nullptr; }
  void tick(Bytes bytes, double gb_s) { clock_ms_ += static_cast<double>(bytes) / gb_s / 1e6; }

  void enqueue(const std::function<void()>& step) {
    if (recording_) {
      recording_->push_back(step);
    } else {
      step();
    }
  }

  void visit_pages(const kernels::WorkPlan& plan, kernels::PageTable table) {
    const Bytes page_bytes = plan.shape.page_bytes();
    for (const kernels::Segment& segment : plan.segments) {
      const Count pages = ceil_div(segment.first_row + segment.tokens, plan.shape.page_tokens);
      for (const std::uint64_t entry : std::span(table.addresses + segment.first_page, pages)) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr): page tables hold addresses as integers.
        auto* page = reinterpret_cast<std::byte*>(entry + table.offset_bytes);
        const auto& [start, block] = *std::prev(blocks_.upper_bound(page));
        insist(page + page_bytes <= start + block.bytes, "a page lies within its slab");
        const std::uint64_t position = block.position + (page - start);
        card_.highest_position = std::max(card_.highest_position, position);
        for (Bytes at = 0; card_.sparse && at < page_bytes; at += 8) {
          const std::uint64_t word = kernels::pattern_word(plan.shape.element, position + at);
          std::memcpy(page + at, &word, sizeof word);
        }
      }
    }
  }

  CappedCard& card_;
  std::map<std::byte*, Block> blocks_;
  std::vector<std::function<void()>>* recording_ = nullptr;
  double clock_ms_ = 0;
  bool loaded_ = false;
};

}  // namespace

CappedCard tiny_card(Bytes total_bytes) {
  return {.info = {.name = "Test card",
                   .uuid = "GPU-test",
                   .host = "node-1",
                   .driver_cuda = "13.0",
                   .total_bytes = total_bytes,
                   .l2_bytes = 4 * kKiB,
                   .peak_gb_s = 1000,
                   .compute_capability = 90,
                   .multiprocessors = 1,
                   .shared_bytes_per_block = 232448,
                   .shared_bytes_per_sm = 233472},
          .granule_bytes = 256,
          .context_bytes = 2 * kKiB};
}

CappedCard sparse_h100() {
  CappedCard card = tiny_card(81089 * kMiB);
  card.info.name = "NVIDIA H100 80GB HBM3";
  card.info.l2_bytes = 50 * kMiB;
  card.info.peak_gb_s = 3352;
  card.granule_bytes = 2 * kMiB;
  card.context_bytes = 520 * kMiB;
  card.sparse = true;
  return card;
}

Limits tiny_limits() {
  return {.granule_bytes = 256,
          .slab_bytes = 128 * kKiB,
          .graph_bytes = kKiB,
          .context_bytes = 4 * kKiB,
          .system_bytes = 4 * kKiB,
          .batch = 3,
          .min_samples = 1,
          .max_samples = 1};
}

std::unique_ptr<Device> open_capped(CappedCard& card) {
  return std::make_unique<CappedDevice>(card);
}

}  // namespace kvplan::testing

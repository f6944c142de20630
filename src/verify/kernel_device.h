#pragma once

#include "verify/device.h"

namespace kvplan {

// The half of a device that launches kernels. Header-only, so that it binds to the launchers that
// the program links, and a build without any needs none.
class KernelDevice : public Device {
 public:
  using Device::Device;

  void fill(std::byte* data, Bytes bytes, kernels::Element element, std::uint64_t position,
            std::byte* checksum) override {
    kernels::launch_fill(card(), data, bytes, element, position, word(checksum), stream());
  }
  void read(const std::byte* data, Bytes bytes, std::byte* checksum) override {
    kernels::launch_read(card(), data, bytes, word(checksum), stream());
  }
  void read_pages(kernels::PageTable pages, Count count, Bytes bytes_each,
                  std::byte* checksum) override {
    kernels::launch_read_pages(card(), pages, count, bytes_each, word(checksum), stream());
  }
  void attend(const kernels::WorkPlan& plan, const kernels::AttentionBuffers& buffers) override {
    kernels::launch_attention(plan, buffers, stream());
  }
  void load_attention(const kernels::Shape& shape, const kernels::Tiling& tiling) override {
    kernels::load_attention_kernels(shape, tiling);
  }

 private:
  virtual kernels::Stream stream() const = 0;
  static std::uint32_t* word(std::byte* data) { return reinterpret_cast<std::uint32_t*>(data); }
};

}  // namespace kvplan

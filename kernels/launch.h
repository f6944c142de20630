// The launchers. They link against CUDA (kvplan_kernels_cuda) or the tests' emulator.
// Each only enqueues work on the current device, so it can be captured in a graph, and throws
// std::runtime_error when the launch is refused. Pointers are device pointers, aligned to 16 bytes
// (a checksum to 4, a page table to 8); byte counts, offsets and positions are multiples of 16.
#pragma once

#include <cstdint>

#include "kernels/problem.h"
#include "kernels/tiling.h"
#include "kernels/work_plan.h"

namespace kvplan::kernels {

using Stream = void*;  // A cudaStream_t.

// Pages by their device addresses, so that they may lie in any number of allocations.
struct PageTable {
  const std::uint64_t* addresses = nullptr;
  std::int64_t offset_bytes = 0;  // Added to each, so that several layers can share one table.
};

struct AttentionBuffers {
  PageTable pages;
  const void* tables = nullptr;  // WorkPlan::tables()
  const void* queries = nullptr;
  void* outputs = nullptr;
  void* workspace = nullptr;  // WorkPlan::workspace_bytes(); launches on one stream can share it.
};

// Attention, then the merge if any item was split. An empty sequence's output is zero.
void launch_attention(const WorkPlan& plan, const AttentionBuffers& buffers, Stream stream);

// Writes the pattern (pattern.h) from `position` on. Adds what it wrote to *checksum, unless null.
void launch_fill(const Card& card, void* data, std::int64_t bytes, Element element,
                 std::uint64_t position, std::uint32_t* checksum, Stream stream);

// Reads every byte once and adds the 32-bit words to *checksum, wrapping.
void launch_read(const Card& card, const void* data, std::int64_t bytes, std::uint32_t* checksum,
                 Stream stream);
// The same over `bytes_each` of each of the first `count` pages.
void launch_read_pages(const Card& card, PageTable pages, std::int64_t count,
                       std::int64_t bytes_each, std::uint32_t* checksum, Stream stream);

// CUDA loads a kernel at first use, which takes memory. These do so before memory is filled.
void load_memory_kernels();
void load_attention_kernels(const Shape& shape, const Tiling& tiling);

}  // namespace kvplan::kernels

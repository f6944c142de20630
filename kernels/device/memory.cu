// Filling and reading memory. These need no tensor cores, so they are built for older cards too.
#include <algorithm>
#include <stdexcept>

#include "kernels/device/enqueue.h"
#include "kernels/device/primitives.h"
#include "kernels/pattern.h"

namespace kvplan::kernels {
namespace {

// 1,024 threads fit on a multiprocessor of every card; eight loads each make 128 KiB in flight.
constexpr int kStreamThreads = 256;
constexpr int kStreamBlocksPerSm = 4;
constexpr int kStreamWarps = kStreamThreads / kWarpLanes;
constexpr int kLoadsInFlight = 8;
constexpr int kWarpBytes = kWarpLanes * kChunkBytes;
constexpr int kPieceBytes = kLoadsInFlight * kWarpBytes;  // What a warp reads at a time.

struct FillParams {
  Words* data;
  std::int64_t chunks;
  std::uint64_t position;
  std::uint32_t* checksum;
  Element element;
};

struct ReadParams {
  PageTable pages;  // Without addresses, the offset is the address of the only page.
  std::int64_t page_bytes;
  std::uint32_t pieces_per_page;
  std::uint32_t pieces;
  std::uint32_t* checksum;
};

KVPLAN_DEVICE std::uint32_t word_sum(const Words& words) {
  return words[0] + words[1] + words[2] + words[3];
}

KVPLAN_DEVICE void add_to_checksum(std::uint32_t* checksum, std::uint32_t sum) {
  KVPLAN_UNROLL
  for (int distance = kWarpLanes / 2; distance > 0; distance /= 2) {
    sum += static_cast<std::uint32_t>(shuffle(sum, lane_index() ^ distance));
  }
  if (lane_index() == 0 && checksum != nullptr) atomic_add(checksum, sum);
}

KVPLAN_KERNEL(kStreamThreads, kStreamBlocksPerSm) void fill_kernel(const FillParams params) {
  const int stride = grid_blocks() * kStreamThreads;
  std::uint32_t sum = 0;
  for (std::int64_t chunk = block_index() * kStreamThreads + thread_index(); chunk < params.chunks;
       chunk += stride) {
    const std::uint64_t position = params.position + chunk * kChunkBytes;
    const std::uint64_t low = pattern_word(params.element, position);
    const std::uint64_t high = pattern_word(params.element, position + 8);
    const Words words{{static_cast<std::uint32_t>(low), static_cast<std::uint32_t>(low >> 32),
                       static_cast<std::uint32_t>(high), static_cast<std::uint32_t>(high >> 32)}};
    params.data[chunk] = words;
    sum += word_sum(words);
  }
  add_to_checksum(params.checksum, sum);
}

KVPLAN_KERNEL(kStreamThreads, kStreamBlocksPerSm) void read_kernel(const ReadParams params) {
  const std::uint32_t stride = grid_blocks() * kStreamWarps;
  std::uint32_t sum = 0;
  for (std::uint32_t piece = block_index() * kStreamWarps + warp_index(); piece < params.pieces;
       piece += stride) {
    const std::int64_t offset = std::int64_t{piece % params.pieces_per_page} * kPieceBytes +
                                std::int64_t{lane_index()} * kChunkBytes;
    std::uint64_t address = params.pages.offset_bytes + offset;
    if (params.pages.addresses) address += params.pages.addresses[piece / params.pieces_per_page];
    const auto left =
        static_cast<int>(smaller<std::int64_t>(params.page_bytes - offset, kPieceBytes));
    std::array<Words, kLoadsInFlight> loaded{};
    KVPLAN_UNROLL
    for (int i = 0; i < kLoadsInFlight; ++i) {
      const int start = i * kWarpBytes;
      if (start < left) loaded[i] = load_streaming(address + start);
    }
    KVPLAN_UNROLL
    for (int i = 0; i < kLoadsInFlight; ++i) sum += word_sum(loaded[i]);
  }
  add_to_checksum(params.checksum, sum);
}

Grid stream_grid(const Card& card, std::int64_t pieces) {
  const std::int64_t wave = std::int64_t{card.multiprocessors} * kStreamBlocksPerSm;
  return {static_cast<int>(std::min(wave, (pieces + kStreamWarps - 1) / kStreamWarps)),
          kStreamThreads, 0};
}

std::int64_t pieces_of(std::int64_t bytes) {
  if (bytes < 0 || bytes % kChunkBytes != 0) {
    throw std::invalid_argument("memory is filled and read in multiples of 16 bytes");
  }
  return (bytes + kPieceBytes - 1) / kPieceBytes;
}

}  // namespace

// NOLINTBEGIN(readability-non-const-parameter): the kernels write the checksum.
void launch_fill(const Card& card, void* data, std::int64_t bytes, Element element,
                 std::uint64_t position, std::uint32_t* checksum, Stream stream) {
  if (bytes == 0) return;
  enqueue(fill_kernel, stream_grid(card, pieces_of(bytes)),
          FillParams{static_cast<Words*>(data), bytes / kChunkBytes, position, checksum, element},
          stream);
}

void launch_read_pages(const Card& card, PageTable pages, std::int64_t count,
                       std::int64_t bytes_each, std::uint32_t* checksum, Stream stream) {
  const std::int64_t per_page = pieces_of(bytes_each);
  const std::int64_t pieces = per_page * count;
  if (pieces == 0) return;
  if (pieces >= std::int64_t{1} << 31) throw std::invalid_argument("too many pages for one read");
  enqueue(read_kernel, stream_grid(card, pieces),
          ReadParams{pages, bytes_each, static_cast<std::uint32_t>(per_page),
                     static_cast<std::uint32_t>(pieces), checksum},
          stream);
}
// NOLINTEND(readability-non-const-parameter)

void launch_read(const Card& card, const void* data, std::int64_t bytes, std::uint32_t* checksum,
                 Stream stream) {
  launch_read_pages(card, {nullptr, reinterpret_cast<std::int64_t>(data)}, 1, bytes, checksum,
                    stream);
}

void load_memory_kernels() {
  load_kernel(fill_kernel);
  load_kernel(read_kernel);
}

}  // namespace kvplan::kernels

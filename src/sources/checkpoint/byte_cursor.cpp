#include "sources/checkpoint/byte_cursor.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "core/errors.h"

namespace kvplan {
namespace {

constexpr Bytes kFirstFetchBytes = 100'000;  // holds most safetensors headers
constexpr Bytes kMostReadAheadBytes = 4 * kMiB;

}  // namespace

ByteCursor::ByteCursor(std::string_view whole_file)
    : ByteCursor({std::string(whole_file), std::ssize(whole_file)},
                 [](Bytes, Bytes) { return FilePart{}; }) {}

ByteCursor::ByteCursor(FilePart start, Fetch fetch)
    : fetch_(std::move(fetch)), buffer_(std::move(start.bytes)), file_bytes_(start.file_bytes) {
  reject_lfs_pointer(buffer_);
}

std::optional<ByteCursor> ByteCursor::open(Store& store, const std::string& name) {
  std::optional<FilePart> start = store.read(name, 0, kFirstFetchBytes);
  if (!start) return std::nullopt;
  return ByteCursor(std::move(*start), [&store, name](Bytes offset, Bytes length) {
    return store.read(name, offset, length).value_or(FilePart{});
  });
}

std::string_view ByteCursor::take(Bytes length) {
  if (length > static_cast<Bytes>(buffer_.size() - taken_)) refill(length);
  const std::string_view bytes(buffer_.data() + taken_, length);
  taken_ += bytes.size();
  return bytes;
}

std::uint64_t ByteCursor::take_unsigned(Bytes length) {
  static_assert(std::endian::native == std::endian::little);
  std::uint64_t value = 0;
  std::memcpy(&value, take(length).data(), length);
  return value;
}

// Reads ahead in step with what was taken, since a GGUF header does not state its length.
void ByteCursor::refill(Bytes length) {
  buffer_offset_ = position();
  buffer_.erase(0, std::exchange(taken_, 0));
  const Bytes end = buffer_offset_ + std::ssize(buffer_);
  const Bytes missing = length - std::ssize(buffer_);
  if (!file_bytes_ || end + missing <= *file_bytes_)
    buffer_ += fetch_(end, std::max(missing, std::min(buffer_offset_, kMostReadAheadBytes))).bytes;
  if (length > std::ssize(buffer_))
    reject("ends inside its header, so it is cut short or damaged; download it again");
}

}  // namespace kvplan

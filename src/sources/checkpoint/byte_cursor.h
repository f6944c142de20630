#pragma once

#include <cstdint>
#include <functional>

#include "sources/checkpoint/store.h"

namespace kvplan {

// Reads a file's header from the front, fetching little beyond what is taken.
class ByteCursor {
 public:
  using Fetch = std::function<FilePart(Bytes offset, Bytes length)>;

  explicit ByteCursor(std::string_view whole_file);
  ByteCursor(FilePart start, Fetch fetch);
  static std::optional<ByteCursor> open(Store& store, const std::string& name);

  // Each throws InputError at the end of the file. A view lasts until the next call.
  std::string_view take(Bytes length);
  std::uint64_t take_unsigned(Bytes length);  // little-endian

  Bytes position() const { return buffer_offset_ + static_cast<Bytes>(taken_); }
  std::optional<Bytes> file_bytes() const { return file_bytes_; }

 private:
  void refill(Bytes length);

  Fetch fetch_;
  std::string buffer_;
  std::optional<Bytes> file_bytes_;
  Bytes buffer_offset_ = 0;
  std::size_t taken_ = 0;
};

}  // namespace kvplan

// What the cases need of the machine they run on: the emulator here, a real card in tests/gpu.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "kernels/tiling.h"

namespace kvplan::kernels::rig {

Card card();

// Uninitialised and exactly this long. A huge block costs the emulator only what is touched.
std::shared_ptr<std::byte> allocate(std::int64_t bytes);
// In either direction, after all earlier launches have ended.
void copy(void* target, const void* source, std::int64_t bytes);
void set_bytes(void* target, int value, std::int64_t bytes);
// The pattern, by whichever means is quickest for many small pieces.
void fill(void* target, std::int64_t bytes, Element element, std::uint64_t position);

// Filled with what is NaN in every floating-point type.
inline std::shared_ptr<std::byte> allocate_poisoned(std::int64_t bytes) {
  auto memory = allocate(bytes);
  set_bytes(memory.get(), 0xff, bytes);
  return memory;
}

template <class T>
std::shared_ptr<T> upload(const std::vector<T>& values) {
  const auto bytes = static_cast<std::int64_t>(values.size() * sizeof(T));
  auto memory = allocate(bytes);
  copy(memory.get(), values.data(), bytes);
  return std::reinterpret_pointer_cast<T>(memory);
}

template <class T>
std::vector<T> download(const void* source, std::int64_t count) {
  std::vector<T> values(count);
  copy(values.data(), source, count * std::int64_t{sizeof(T)});
  return values;
}

}  // namespace kvplan::kernels::rig

#include <sys/mman.h>

#include <cstring>
#include <new>

#include "kernels/pattern.h"
#include "tests/kernels/cases/probe.cu"
#include "tests/kernels/cases/rig.h"

namespace kvplan::kernels::rig {

// An H100's shared memory, but few multiprocessors, so that small batches give blocks several
// segments each.
Card card() { return {90, 2, 232448, 233472}; }

std::shared_ptr<std::byte> allocate(std::int64_t bytes) {
  if (bytes < std::int64_t{1} << 30) {
    return {static_cast<std::byte*>(operator new(bytes)),
            [](void* data) { operator delete(data); }};
  }
  void* sparse = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (sparse == MAP_FAILED) throw std::bad_alloc();
  return {static_cast<std::byte*>(sparse), [bytes](void* data) { munmap(data, bytes); }};
}

void copy(void* target, const void* source, std::int64_t bytes) {
  if (bytes > 0) std::memcpy(target, source, bytes);
}

void set_bytes(void* target, int value, std::int64_t bytes) { std::memset(target, value, bytes); }

void fill(void* target, std::int64_t bytes, Element element, std::uint64_t position) {
  auto* words = static_cast<std::uint64_t*>(target);
  for (std::int64_t i = 0; i < bytes / 8; ++i) words[i] = pattern_word(element, position + 8 * i);
}

}  // namespace kvplan::kernels::rig

// Stands in for NVIDIA's management library. A card's UUID is the bytes that its one job holds.
#include <array>
#include <cstdint>
#include <cstdlib>
#include <cstring>

namespace {

constexpr int kUninitialized = 1;
constexpr int kNotFound = 6;
bool started = false;
std::int64_t job_bytes = 0;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the names are NVML's.
extern "C" {

int nvmlInit_v2() {
  started = true;
  return 0;
}

int nvmlShutdown() {
  started = false;
  return 0;
}

int nvmlDeviceGetHandleByUUID(const char* uuid, void** device) {
  if (!started) return kUninitialized;
  char* end = nullptr;
  job_bytes = std::strtoll(uuid, &end, 10);
  *device = &job_bytes;
  return end == uuid ? kNotFound : 0;
}

// Entries are 24 bytes, with the memory at byte 8. The job comes after a service that holds none.
int nvmlDeviceGetComputeRunningProcesses_v2(const void* device, unsigned* count, void* processes) {
  const std::array<std::int64_t, 6> entries{7, 0, 0, 8, *static_cast<const std::int64_t*>(device)};
  std::memcpy(processes, entries.data(), sizeof entries);
  *count = 2;
  return 0;
}
}
// NOLINTEND(readability-identifier-naming)

#include "verify/other_jobs.h"

#include <dlfcn.h>

#include <algorithm>
#include <cstdint>
#include <vector>

namespace kvplan {
namespace {

constexpr int kNvmlSuccess = 0;
constexpr int kNvmlMissing = -1;

struct NvmlProcess {  // nvmlProcessInfo_v2_t
  unsigned id;
  std::int64_t used_bytes;  // -1 where the driver does not know, as under WSL
  unsigned gpu_instance;
  unsigned compute_instance;
};

template <typename... Arguments>
int call_nvml(void* nvml, const char* name, Arguments... arguments) {
  auto* function = reinterpret_cast<int (*)(Arguments...)>(dlsym(nvml, name));
  return function ? function(arguments...) : kNvmlMissing;
}

std::vector<NvmlProcess> compute_processes(void* nvml, const std::string& uuid) {
  void* device = nullptr;
  unsigned count = 1024;
  std::vector<NvmlProcess> processes(count);
  if (call_nvml(nvml, "nvmlDeviceGetHandleByUUID", uuid.c_str(), &device) != kNvmlSuccess ||
      call_nvml(nvml, "nvmlDeviceGetComputeRunningProcesses_v2", device, &count,
                processes.data()) != kNvmlSuccess)
    return {};
  processes.resize(count);
  return processes;
}

}  // namespace

bool has_other_jobs(const CardInfo& card, const char* library) {
  // For a slice of a card, NVML would list the other slices' jobs too.
  if (card.name.find(" MIG ") != std::string::npos) return false;
  void* nvml = dlopen(library, RTLD_NOW);
  if (!nvml || call_nvml(nvml, "nvmlInit_v2") != kNvmlSuccess) return false;
  const std::vector<NvmlProcess> processes = compute_processes(nvml, card.uuid);
  call_nvml(nvml, "nvmlShutdown");
  // A service that only watches or shares out the card holds next to nothing.
  return std::ranges::any_of(
      processes, [](const NvmlProcess& process) { return process.used_bytes >= 64 * kMiB; });
}

}  // namespace kvplan

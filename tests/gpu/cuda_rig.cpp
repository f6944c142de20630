#include <cuda_runtime_api.h>

#include <algorithm>
#include <stdexcept>
#include <string>

#include "tests/gpu/timing.h"
#include "tests/kernels/cases/rig.h"

namespace kvplan::kernels::rig {
namespace {

void check(cudaError_t status) {
  if (status != cudaSuccess)
    throw std::runtime_error(std::string("CUDA: ") + cudaGetErrorString(status));
}

template <class Handle>
auto owned(Handle* handle, cudaError_t (*destroy)(Handle*)) {
  return std::unique_ptr<Handle, decltype(destroy)>(handle, destroy);
}

auto new_event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreate(&event));
  return owned(event, cudaEventDestroy);
}

auto capture(cudaStream_t stream, const std::function<void(Stream)>& launches) {
  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal));
  launches(stream);
  cudaGraph_t graph = nullptr;
  check(cudaStreamEndCapture(stream, &graph));
  const auto graph_owner = owned(graph, cudaGraphDestroy);
  cudaGraphExec_t executable = nullptr;
  check(cudaGraphInstantiateWithFlags(&executable, graph, 0));
  return owned(executable, cudaGraphExecDestroy);
}

}  // namespace

Card card() {
  const auto attribute = [](cudaDeviceAttr which) {
    int value = 0;
    check(cudaDeviceGetAttribute(&value, which, 0));
    return value;
  };
  return {attribute(cudaDevAttrComputeCapabilityMajor) * 10 +
              attribute(cudaDevAttrComputeCapabilityMinor),
          attribute(cudaDevAttrMultiProcessorCount),
          attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin),
          attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor)};
}

std::shared_ptr<std::byte> allocate(std::int64_t bytes) {
  void* data = nullptr;
  if (bytes > 0) check(cudaMalloc(&data, bytes));
  return {static_cast<std::byte*>(data), cudaFree};
}

void copy(void* target, const void* source, std::int64_t bytes) {
  check(cudaDeviceSynchronize());
  if (bytes > 0) check(cudaMemcpy(target, source, bytes, cudaMemcpyDefault));
}

void set_bytes(void* target, int value, std::int64_t bytes) {
  if (bytes > 0) check(cudaMemset(target, value, bytes));
}

void fill(void* target, std::int64_t bytes, Element element, std::uint64_t position) {
  launch_fill(card(), target, bytes, element, position, nullptr, nullptr);
}

std::vector<double> replay_times_us(const std::function<void(Stream)>& launches) {
  constexpr int kWarmUps = 3;
  constexpr int kSamples = 15;
  cudaStream_t stream = nullptr;
  check(cudaStreamCreate(&stream));
  const auto stream_owner = owned(stream, cudaStreamDestroy);
  launches(stream);  // Kernels load at first use, which a capture should not see.
  check(cudaDeviceSynchronize());
  const auto graph = capture(stream, launches);
  const auto start = new_event();
  const auto stop = new_event();

  std::vector<double> times;
  for (int i = -kWarmUps; i < kSamples; ++i) {
    // An untimed replay first, so that the card is busy while the host submits the timed one.
    check(cudaGraphLaunch(graph.get(), stream));
    check(cudaEventRecord(start.get(), stream));
    check(cudaGraphLaunch(graph.get(), stream));
    check(cudaEventRecord(stop.get(), stream));
    check(cudaEventSynchronize(stop.get()));
    float ms = 0;
    check(cudaEventElapsedTime(&ms, start.get(), stop.get()));
    if (i >= 0) times.push_back(1000.0 * ms);
  }
  std::ranges::sort(times);
  return times;
}

}  // namespace kvplan::kernels::rig

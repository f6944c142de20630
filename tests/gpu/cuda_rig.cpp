#include <algorithm>

#include "kernels/device/timed_graph.h"
#include "tests/gpu/timing.h"
#include "tests/kernels/cases/rig.h"

namespace kvplan::kernels::rig {
namespace {

void finish_work() { expect(cudaDeviceSynchronize(), "run the kernels"); }

}  // namespace

Card card() {
  const auto attribute = [](cudaDeviceAttr which) {
    int value = 0;
    expect(cudaDeviceGetAttribute(&value, which, 0), "describe the card");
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
  if (bytes > 0) expect(cudaMalloc(&data, bytes), "allocate memory");
  return {static_cast<std::byte*>(data), cudaFree};
}

void copy(void* target, const void* source, std::int64_t bytes) {
  finish_work();
  if (bytes > 0) expect(cudaMemcpy(target, source, bytes, cudaMemcpyDefault), "copy memory");
}

void set_bytes(void* target, int value, std::int64_t bytes) {
  if (bytes > 0) expect(cudaMemset(target, value, bytes), "set memory");
}

void fill(void* target, std::int64_t bytes, Element element, std::uint64_t position) {
  launch_fill(card(), target, bytes, element, position, nullptr, nullptr);
}

std::vector<double> replay_times_us(const std::function<void(Stream)>& launches) {
  constexpr int kWarmUps = 3;
  constexpr int kSamples = 15;
  const OwnedStream stream = make_stream();
  finish_work();
  launches(stream.get());  // Kernels load at first use, which a capture should not see.
  const TimedGraph graph(stream.get(), [&] { launches(stream.get()); });
  std::vector<double> times;
  for (int i = -kWarmUps; i < kSamples; ++i) {
    graph.launch();  // Untimed, so that the card is busy while the host submits the timed one.
    const double ms = graph.run_ms();
    if (i >= 0) times.push_back(1000 * ms);
  }
  std::ranges::sort(times);
  return times;
}

}  // namespace kvplan::kernels::rig

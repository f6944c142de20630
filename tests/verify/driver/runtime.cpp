#include "verify/driver/runtime.h"

#include <cstdlib>
#include <cstring>
#include <functional>
#include <memory>
#include <utility>

#include "emulator/emulator.h"

namespace kvplan::testing {
namespace {

using Launches = std::vector<std::function<void()>>;
constexpr std::size_t kRuntimeContextBytes = 2048;

enum class Needs { nothing, context, capture };

// Checks the call against the state, and does `work` unless the call is to fail.
cudaError_t answer(const char* call, Needs needs, const std::function<void()>& work = [] {}) {
  runtime.calls.insert(call);
  const bool capturing = emulator::recording != nullptr;
  if (needs != Needs::nothing && (!runtime.open || capturing != (needs == Needs::capture)))
    runtime.misuse.emplace_back(call);
  runtime.failed = runtime.failed || runtime.failing_call == call;
  if (runtime.failed) return runtime.last_error = runtime.failure;
  work();
  return cudaSuccess;
}

// Every kind of handle is a list of launches, which only a graph's uses.
template <typename Handle>
cudaError_t create(const char* call, Handle* handle, const Launches& launches = {}) {
  return answer(call, Needs::context, [&] {
    ++runtime.handles;
    *handle = reinterpret_cast<Handle>(new Launches(launches));
  });
}

cudaError_t destroy(void* handle) {
  if (!runtime.open) runtime.misuse.emplace_back("a handle outlived its context");
  --runtime.handles;
  delete static_cast<Launches*>(handle);
  return cudaSuccess;
}

std::size_t runtime_free_bytes() {
  std::size_t bytes = runtime.total_bytes - kRuntimeContextBytes;
  for (const auto& block : runtime.blocks) bytes -= block.second;
  return bytes;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming,readability-named-parameter,readability-inconsistent-declaration-parameter-name):
// CUDA declares these.
extern "C" {

cudaError_t cudaGetLastError() { return std::exchange(runtime.last_error, cudaSuccess); }
const char* cudaGetErrorString(cudaError_t) { return "the planted fault"; }
const char* cudaGetErrorName(cudaError_t) { return "planted"; }

cudaError_t cudaDriverGetVersion(int* version) {
  *version = runtime.driver_version;
  return cudaSuccess;
}
cudaError_t cudaGetDeviceCount(int* count) {
  return answer("count", Needs::nothing, [&] { *count = 1; });
}
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* card, int) {
  return answer("properties", Needs::nothing, [&] {
    *card = {.name = "Stand-in", .totalGlobalMem = runtime.total_bytes};
    card->major = runtime.compute_capability / 10;
    card->minor = runtime.compute_capability % 10;
    card->multiProcessorCount = 1;
    card->l2CacheSize = 4096;
    card->sharedMemPerBlockOptin = 227 << 10;
    card->sharedMemPerMultiprocessor = 228 << 10;
  });
}
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr name, int) {
  *value = name == cudaDevAttrMemoryClockRate ? 1'000'000 : 4096;
  return cudaSuccess;
}
cudaError_t cudaSetDevice(int) {
  return answer("open", Needs::nothing, [] { runtime.open = true; });
}
cudaError_t cudaDeviceReset() {
  runtime.open = false;
  return cudaSuccess;
}

cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total) {
  *free = runtime_free_bytes();
  *total = runtime.total_bytes;
  return answer("free memory", Needs::context);
}
cudaError_t cudaMalloc(void** data, std::size_t bytes) {
  if (bytes + runtime.withheld_bytes > runtime_free_bytes())
    return runtime.last_error = cudaErrorMemoryAllocation;
  return answer("allocate", Needs::context,
                [&] { runtime.blocks[*data = std::malloc(bytes)] = bytes; });
}
cudaError_t cudaFree(void* data) {
  runtime.blocks.erase(data);
  std::free(data);
  return cudaSuccess;
}
cudaError_t cudaMemsetAsync(void* data, int value, std::size_t bytes, cudaStream_t) {
  return answer("set", Needs::context, [&] { std::memset(data, value, bytes); });
}
cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind,
                            cudaStream_t) {
  return answer("copy", Needs::context, [&] { std::memcpy(to, from, bytes); });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned) {
  return create("stream", stream);
}
cudaError_t cudaStreamSynchronize(cudaStream_t) { return answer("wait", Needs::context); }
cudaError_t cudaStreamDestroy(cudaStream_t stream) { return destroy(stream); }

cudaError_t cudaEventCreate(cudaEvent_t* event) { return create("event", event); }
cudaError_t cudaEventRecord(cudaEvent_t, cudaStream_t) { return answer("record", Needs::context); }
cudaError_t cudaEventSynchronize(cudaEvent_t) { return answer("event wait", Needs::context); }
cudaError_t cudaEventElapsedTime(float* ms, cudaEvent_t, cudaEvent_t) {
  return answer("elapsed", Needs::context, [&] { *ms = 2; });
}
cudaError_t cudaEventDestroy(cudaEvent_t event) { return destroy(event); }

cudaError_t cudaStreamBeginCapture(cudaStream_t, cudaStreamCaptureMode) {
  return answer("begin capture", Needs::context, [] { emulator::recording = new Launches; });
}
cudaError_t cudaStreamEndCapture(cudaStream_t, cudaGraph_t* graph) {
  const cudaError_t status = answer("end capture", Needs::capture);
  const std::unique_ptr<Launches> launches(std::exchange(emulator::recording, nullptr));
  return status == cudaSuccess ? create("end capture", graph, *launches) : status;
}
cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* runnable, cudaGraph_t graph,
                                          unsigned long long) {
  return create("instantiate", runnable, *reinterpret_cast<Launches*>(graph));
}
cudaError_t cudaGraphUpload(cudaGraphExec_t, cudaStream_t) {
  return answer("upload", Needs::context);
}
cudaError_t cudaGraphLaunch(cudaGraphExec_t runnable, cudaStream_t) {
  return answer("launch", Needs::context, [&] {
    for (const auto& launch : *reinterpret_cast<Launches*>(runnable)) launch();
  });
}
cudaError_t cudaGraphDestroy(cudaGraph_t graph) { return destroy(graph); }
cudaError_t cudaGraphExecDestroy(cudaGraphExec_t runnable) { return destroy(runnable); }
}
// NOLINTEND(readability-identifier-naming,readability-named-parameter,readability-inconsistent-declaration-parameter-name)

}  // namespace kvplan::testing

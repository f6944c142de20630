#include <cuda_runtime_api.h>
#include <unistd.h>

#include <array>
#include <fstream>
#include <type_traits>

#include "core/errors.h"
#include "verify/host.h"
#include "verify/kernel_device.h"

namespace kvplan {
namespace {

void expect(cudaError_t status, std::string_view action) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Or the next launch would report it as its own.
  throw UnavailableError(fmt::format("CUDA could not {}: {} ({})", action,
                                     cudaGetErrorString(status), cudaGetErrorName(status)));
}

template <typename Handle, cudaError_t (*Destroy)(Handle)>
struct Destroyer {
  void operator()(Handle handle) const { Destroy(handle); }
};
template <typename Handle, cudaError_t (*Destroy)(Handle)>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Destroyer<Handle, Destroy>>;
using OwnedEvent = Owned<cudaEvent_t, cudaEventDestroy>;
using OwnedGraph = Owned<cudaGraph_t, cudaGraphDestroy>;

OwnedEvent make_event() {
  cudaEvent_t event = nullptr;
  expect(cudaEventCreate(&event), "create an event");
  return OwnedEvent(event);
}

OwnedGraph capture(cudaStream_t stream, const std::function<void()>& launches) {
  cudaGraph_t graph = nullptr;
  expect(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal), "begin a graph");
  try {
    launches();
  } catch (...) {
    if (cudaStreamEndCapture(stream, &graph) == cudaSuccess) cudaGraphDestroy(graph);
    throw;
  }
  expect(cudaStreamEndCapture(stream, &graph), "capture a graph");
  return OwnedGraph(graph);
}

class CudaGraph final : public Graph {
 public:
  CudaGraph(cudaStream_t stream, const OwnedGraph& graph) : stream_(stream) {
    cudaGraphExec_t runnable = nullptr;
    expect(cudaGraphInstantiateWithFlags(&runnable, graph.get(), 0), "build a graph");
    runnable_.reset(runnable);
    expect(cudaGraphUpload(runnable, stream), "upload a graph");
  }

  double run_ms() override {
    expect(cudaEventRecord(start_.get(), stream_), "start a timer");
    expect(cudaGraphLaunch(runnable_.get(), stream_), "launch a graph");
    expect(cudaEventRecord(stop_.get(), stream_), "stop a timer");
    expect(cudaEventSynchronize(stop_.get()), "run the kernels");
    float elapsed_ms = 0;
    expect(cudaEventElapsedTime(&elapsed_ms, start_.get(), stop_.get()), "read a timer");
    return elapsed_ms;
  }

 private:
  cudaStream_t stream_;
  OwnedEvent start_ = make_event();
  OwnedEvent stop_ = make_event();
  Owned<cudaGraphExec_t, cudaGraphExecDestroy> runnable_;
};

// Gives the card back whole, so that visiting every card leaves no context behind.
class CudaContext {
 public:
  explicit CudaContext(int number) {
    cudaError_t status = cudaSetDevice(number);
    if (status == cudaSuccess) status = cudaFree(nullptr);  // Before CUDA 12, this creates it.
    const bool taken = status == cudaErrorDevicesUnavailable || status == cudaErrorMemoryAllocation;
    expect(status, taken ? "open the card, which other work is using" : "open the card");
  }
  CudaContext(const CudaContext&) = delete;
  CudaContext& operator=(const CudaContext&) = delete;
  ~CudaContext() { cudaDeviceReset(); }
};

class CudaDevice final : public KernelDevice {
 public:
  explicit CudaDevice(const CardInfo& info) : KernelDevice(info), context_(info.number) {
    cudaStream_t stream = nullptr;
    expect(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a stream");
    stream_.reset(stream);
    try {
      kernels::load_memory_kernels();
    } catch (const std::runtime_error& error) {
      throw UnavailableError(fmt::format(
          "this build's kernels do not load on compute capability {:.1f} ({}); build with a CUDA "
          "Toolkit that supports both the card and its driver",
          info.compute_capability / 10.0, error.what()));
    }
  }

  Bytes free_bytes() override {
    if (info().memory == CardInfo::Memory::unified) {
      std::ifstream meminfo("/proc/meminfo");  // CUDA would count the page cache as used.
      return available_bytes(meminfo);
    }
    std::size_t free = 0;
    std::size_t total = 0;
    expect(cudaMemGetInfo(&free, &total), "read the free memory");
    return static_cast<Bytes>(free);
  }

  std::byte* allocate(Bytes bytes) override {
    void* data = nullptr;
    const cudaError_t status = cudaMalloc(&data, bytes);
    if (status == cudaErrorMemoryAllocation) {
      cudaGetLastError();
      return nullptr;
    }
    expect(status, "allocate memory");
    return static_cast<std::byte*>(data);
  }

  void release(std::byte* data) noexcept override {
    cudaStreamSynchronize(stream_.get());
    cudaFree(data);
  }

  void set(std::byte* data, std::uint8_t value, Bytes bytes) override {
    expect(cudaMemsetAsync(data, value, bytes, stream_.get()), "set memory");
  }
  void upload(std::byte* to, std::span<const std::byte> from) override {
    copy(to, from.data(), from.size(), cudaMemcpyHostToDevice);
  }
  void download(std::span<std::byte> to, const std::byte* from) override {
    copy(to.data(), from, to.size(), cudaMemcpyDeviceToHost);
  }
  std::unique_ptr<Graph> record(const std::function<void()>& launches) override {
    return std::make_unique<CudaGraph>(stream_.get(), capture(stream_.get(), launches));
  }

 private:
  kernels::Stream stream() const override { return stream_.get(); }

  void copy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) {
    expect(cudaMemcpyAsync(to, from, bytes, kind, stream_.get()), "copy memory");
    expect(cudaStreamSynchronize(stream_.get()), "run the kernels");
  }

  CudaContext context_;
  Owned<cudaStream_t, cudaStreamDestroy> stream_;
};

// Zero where the card does not say.
int attribute(cudaDeviceAttr name, int number) {
  int value = 0;
  if (cudaDeviceGetAttribute(&value, name, number) != cudaSuccess) cudaGetLastError();
  return value;
}

CardInfo describe_card(int number, int driver_version) {
  cudaDeviceProp properties{};
  expect(cudaGetDeviceProperties(&properties, number), "describe the card");
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  CardInfo card{
      .number = number,
      .name = properties.name,
      .uuid = uuid_text(properties.uuid.bytes),
      .host = host.data(),
      .driver_cuda = cuda_version_text(driver_version),
      .total_bytes = static_cast<Bytes>(properties.totalGlobalMem),
      .l2_bytes = properties.l2CacheSize,
      .compute_capability = properties.major * 10 + properties.minor,
      .multiprocessors = properties.multiProcessorCount,
      .shared_bytes_per_block = static_cast<int>(properties.sharedMemPerBlockOptin),
      .shared_bytes_per_sm = static_cast<int>(properties.sharedMemPerMultiprocessor),
  };
  if (access("/dev/dxg", F_OK) == 0) card.memory = CardInfo::Memory::wsl;  // WSL's way to the card
  if (properties.integrated != 0) {
    card.memory = CardInfo::Memory::unified;
  } else {
    card.peak_gb_s = memory_peak_gb_s(attribute(cudaDevAttrMemoryClockRate, number),
                                      attribute(cudaDevAttrGlobalMemoryBusWidth, number));
  }
  return card;
}

}  // namespace

Machine local_machine() {
  int driver_version = 0;
  int count = 0;
  cudaDriverGetVersion(&driver_version);
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status != cudaSuccess || count == 0) {
    throw UnavailableError(why_no_gpu({
        .driver_version = status == cudaErrorStubLibrary ? 0 : driver_version,
        .runtime_version = CUDART_VERSION,
        .driver_too_old = status == cudaErrorInsufficientDriver,
        .no_card = status == cudaErrorNoDevice || status == cudaSuccess,
        .error = cudaGetErrorString(status),
    }));
  }
  Machine machine;
  for (int number = 0; number < count; ++number)
    machine.cards.push_back(describe_card(number, driver_version));
  machine.open = [](const CardInfo& card) { return std::make_unique<CudaDevice>(card); };
  return machine;
}

}  // namespace kvplan

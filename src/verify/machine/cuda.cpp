#include <unistd.h>

#include <array>
#include <fstream>

#include "core/errors.h"
#include "kernels/device/timed_graph.h"
#include "verify/host.h"
#include "verify/kernel_device.h"
#include "verify/other_jobs.h"

namespace kvplan {
namespace {

using kernels::expect;

class CudaGraph final : public Graph {
 public:
  CudaGraph(cudaStream_t stream, const std::function<void()>& launches)
      : graph_(stream, launches) {}
  double run_ms() override { return graph_.run_ms(); }

 private:
  kernels::TimedGraph graph_;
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
    return std::make_unique<CudaGraph>(stream_.get(), launches);
  }

 private:
  kernels::Stream stream() const override { return stream_.get(); }

  void copy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) {
    expect(cudaMemcpyAsync(to, from, bytes, kind, stream_.get()), "copy memory");
    expect(cudaStreamSynchronize(stream_.get()), "run the kernels");
  }

  CudaContext context_;
  kernels::OwnedStream stream_ = kernels::make_stream();
};

// Zero where the card does not say.
int attribute(cudaDeviceAttr name, int number) {
  int value = 0;
  if (cudaDeviceGetAttribute(&value, name, number) != cudaSuccess) cudaGetLastError();
  return value;
}

CardInfo describe_card(int number, int driver_version) {
  cudaDeviceProp properties{};
  if (const cudaError_t status = cudaGetDeviceProperties(&properties, number)) {
    throw UnavailableError(fmt::format("CUDA could not describe GPU {}: {}; check `nvidia-smi`",
                                       number, cudaGetErrorString(status)));
  }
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
  card.has_other_jobs = has_other_jobs(card);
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

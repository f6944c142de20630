// How launches are timed on a card, by `verify` and by the benchmark alike.
#pragma once

#include <functional>
#include <memory>
#include <type_traits>

#include "kernels/device/status.h"

namespace kvplan::kernels {

template <class Handle, cudaError_t (*Destroy)(Handle)>
struct Destroyer {
  void operator()(Handle handle) const { Destroy(handle); }
};
template <class Handle, cudaError_t (*Destroy)(Handle)>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Destroyer<Handle, Destroy>>;
using OwnedStream = Owned<cudaStream_t, cudaStreamDestroy>;

// It does not wait for the default stream.
inline OwnedStream make_stream() {
  cudaStream_t stream = nullptr;
  expect(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a stream");
  return OwnedStream(stream);
}

class TimedGraph {
 public:
  // Records, without running, what `launches` puts on the stream.
  TimedGraph(cudaStream_t stream, const std::function<void()>& launches) : stream_(stream) {
    cudaGraphExec_t runnable = nullptr;
    expect(cudaGraphInstantiateWithFlags(&runnable, capture(launches).get(), 0), "build a graph");
    runnable_.reset(runnable);
    expect(cudaGraphUpload(runnable, stream), "upload a graph");
  }

  void launch() const { expect(cudaGraphLaunch(runnable_.get(), stream_), "launch a graph"); }

  // Runs the launches once, after earlier work, and waits.
  double run_ms() const {
    expect(cudaEventRecord(start_.get(), stream_), "start a timer");
    launch();
    expect(cudaEventRecord(stop_.get(), stream_), "stop a timer");
    expect(cudaEventSynchronize(stop_.get()), "run the kernels");
    float elapsed_ms = 0;
    expect(cudaEventElapsedTime(&elapsed_ms, start_.get(), stop_.get()), "read a timer");
    return elapsed_ms;
  }

 private:
  using OwnedEvent = Owned<cudaEvent_t, cudaEventDestroy>;
  using OwnedGraph = Owned<cudaGraph_t, cudaGraphDestroy>;

  static OwnedEvent make_event() {
    cudaEvent_t event = nullptr;
    expect(cudaEventCreate(&event), "create an event");
    return OwnedEvent(event);
  }

  OwnedGraph capture(const std::function<void()>& launches) const {
    cudaGraph_t graph = nullptr;
    expect(cudaStreamBeginCapture(stream_, cudaStreamCaptureModeThreadLocal), "begin a graph");
    try {
      launches();
    } catch (...) {
      if (cudaStreamEndCapture(stream_, &graph) == cudaSuccess) cudaGraphDestroy(graph);
      throw;
    }
    expect(cudaStreamEndCapture(stream_, &graph), "capture a graph");
    return OwnedGraph(graph);
  }

  cudaStream_t stream_;
  OwnedEvent start_ = make_event();
  OwnedEvent stop_ = make_event();
  Owned<cudaGraphExec_t, cudaGraphExecDestroy> runnable_;
};

}  // namespace kvplan::kernels

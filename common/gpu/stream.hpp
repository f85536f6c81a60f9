#pragma once

#include <memory>

#include "common/base/matrix_view.hpp"
#include "common/gpu/api.hpp"
#include "common/measure/sampling/backend.hpp"

namespace gpubench::gpu {

using StreamHandle = GPU_API(Stream_t);

/// A stream that, unless created with kIndependent, synchronises with the default stream, on which
/// the stopwatch records its events.
class Stream {
 public:
  static constexpr unsigned kIndependent = GPU_API(StreamNonBlocking);

  explicit Stream(unsigned flags = 0) {
    require(GPU_API(StreamCreateWithFlags)(&stream_, flags), "creating a stream");
  }
  ~Stream() { static_cast<void>(GPU_API(StreamDestroy)(stream_)); }
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;

  [[nodiscard]] StreamHandle handle() const { return stream_; }

 private:
  StreamHandle stream_ = nullptr;
};

/// A point in a stream.
class Event {
 public:
  Event() { require(GPU_API(EventCreate)(&event_), "creating an event"); }
  ~Event() { static_cast<void>(GPU_API(EventDestroy)(event_)); }
  Event(const Event&) = delete;
  Event& operator=(const Event&) = delete;

  void record(StreamHandle stream = nullptr) const {
    require(GPU_API(EventRecord)(event_, stream), "recording an event");
  }
  [[nodiscard]] GPU_API(Event_t) handle() const { return event_; }
  void wait() const { require(GPU_API(EventSynchronize)(event_), "running a kernel"); }

  [[nodiscard]] double seconds_since(const Event& start) const {
    float milliseconds = 0;
    require(GPU_API(EventElapsedTime)(&milliseconds, start.event_, event_), "reading an event");
    return milliseconds / 1e3;
  }

 private:
  GPU_API(Event_t) event_ = nullptr;
};

/// Later work in `stream` waits for the event's last record, if there was one.
inline void stream_wait(StreamHandle stream, const Event& event) {
  require(GPU_API(StreamWaitEvent)(stream, event.handle(), 0), "waiting for an event");
}

/// A CUDA or HIP graph, instantiated once and launched many times.
class Graph {
 public:
  /// Captures the work that `enqueue` queues on the stream that it is given.
  template <class Enqueue>
  explicit Graph(Enqueue enqueue) {
    const Stream stream;
    require(GPU_API(StreamBeginCapture)(stream.handle(), GPU_API(StreamCaptureModeGlobal)),
            "recording a graph");
    GPU_API(Graph_t) graph = nullptr;
    try {
      enqueue(stream.handle());
    } catch (...) {
      // A capture that is left open would make every later case fail.
      static_cast<void>(GPU_API(StreamEndCapture)(stream.handle(), &graph));
      throw;
    }
    require(GPU_API(StreamEndCapture)(stream.handle(), &graph), "recording a graph");
    take(graph);
  }
  explicit Graph(GPU_API(Graph_t) graph) { take(graph); }
  ~Graph() { static_cast<void>(GPU_API(GraphExecDestroy)(ready_)); }
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;

  void launch(StreamHandle stream) const {
    require(GPU_API(GraphLaunch)(ready_, stream), "launching a graph");
  }

 private:
  void take(GPU_API(Graph_t) graph) {
    const auto status = GPU_API(GraphInstantiateWithFlags)(&ready_, graph, 0);
    static_cast<void>(GPU_API(GraphDestroy)(graph));
    require(status, "building a graph");
  }

  GPU_API(GraphExec_t) ready_ = nullptr;
};

/// Captures `times` calls of `enqueue` in a graph that each repeat launches, so that launch
/// overhead does not dominate short kernels.
template <class Enqueue>
Launch as_graph_launch(std::int64_t times, Enqueue enqueue) {
  const auto graph = std::make_shared<Graph>([&](StreamHandle stream) {
    for (std::int64_t i = 0; i < times; ++i) enqueue(stream);
  });
  return each_repeat([graph](StreamRef stream) { graph->launch(stream); });
}

inline void wait_for_device() { require(GPU_API(DeviceSynchronize)(), "running a kernel"); }

/// The wall-clock time from calling `work` until the GPU has finished what it queued.
double wall_seconds(const std::function<void()>& work);

template <class T>
void copy_async(MatrixView<T> to, MatrixView<T> from, StreamHandle stream = nullptr) {
  require(
      GPU_API(Memcpy2DAsync)(to.data, to.stride * sizeof(T), from.data, from.stride * sizeof(T),
                             from.rows * sizeof(T), from.columns, GPU_API(MemcpyDefault), stream),
      "copying");
}

inline void copy_async(void* to, const void* from, std::size_t bytes,
                       StreamHandle stream = nullptr) {
  require(GPU_API(MemcpyAsync)(to, from, bytes, GPU_API(MemcpyDefault), stream), "copying");
}

}  // namespace gpubench::gpu

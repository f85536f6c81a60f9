// Times samples with events or a trace. A kernel before and after each sample reads every SM's
// cycle counter, which gives the clock during the sample without any code in the benchmark's
// kernels.
#include "common/gpu/event_stopwatch.hpp"

#include <chrono>
#include <optional>
#include <span>
#include <thread>
#include <vector>

#include "common/gpu/buffer.hpp"
#include "common/gpu/launch.cuh"
#include "common/gpu/pinned_buffer.hpp"
#include "common/gpu/primitives.cuh"
#include "common/gpu/stream.hpp"
#include "common/measure/sampling/clock.hpp"

namespace gpubench::gpu {
namespace {

__global__ void stamp_kernel(ClockStamp* stamps, std::uint64_t spot_ticks) {
  // Both stamps read the timer first and the cycles second, so the delay between them cancels out.
  const std::uint64_t now = ticks();
  ClockStamp stamp{sm_id(), cycles(), now, 0};
  if constexpr (kCycleBits < 64) {
    std::uint64_t elapsed = 0;
    while (elapsed < spot_ticks) elapsed = ticks() - stamp.ticks;
    stamp.spot_cycles_per_tick =
        static_cast<double>(cycles_between(stamp.cycles, cycles(), kCycleBits)) /
        static_cast<double>(elapsed);
  }
  stamps[blockIdx.x] = stamp;
}

__global__ void busy_kernel(std::int64_t repeats, double tick_hz, SmTime* times) {
  const std::uint64_t start = ticks();
  std::uint32_t x = threadIdx.x;
  for (std::int64_t i = 0; i < 256 * repeats; ++i) x = opaque(x * x + 1);
  // Passing x to the barrier keeps the compiler from removing the loop.
  const bool unlikely = __syncthreads_and(static_cast<int>(x == 0)) != 0;
  if (threadIdx.x != 0 || unlikely) return;
  times[blockIdx.x] = {sm_id(), static_cast<double>(ticks() - start) / tick_hz};
}

/// Measures the time lost to other processes, whose time slices show as jumps in the timer.
__global__ void watch_kernel(std::uint64_t duration, std::uint64_t least_jump, double* lost_part) {
  const std::uint64_t start = ticks();
  std::uint64_t last = start;
  std::uint64_t lost = 0;
  while (last - start < duration) {
    const std::uint64_t now = ticks();
    if (now - last > least_jump) lost += now - last;
    last = now;
  }
  *lost_part = static_cast<double>(lost) / static_cast<double>(last - start);
}

/// Reads a buffer of zeros. Writing it would leave dirty lines, and the next kernel would pay for
/// their write-back.
__global__ void evict_kernel(const uint4* zeros, std::int64_t count, std::uint32_t* never_written) {
  std::uint32_t bits = 0;
  for (auto i = thread_index(); i < count; i += thread_count()) {
    const uint4 value = zeros[i];
    bits |= value.x | value.y | value.z | value.w;
  }
  if (bits != 0) *never_written = bits;
}

double host_seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

class EventStopwatch final : public Stopwatch {
 public:
  EventStopwatch(int device, std::int64_t multiprocessors, std::int64_t l2_bytes,
                 const Telemetry& telemetry)
      : multiprocessors_(multiprocessors),
        l2_bytes_(l2_bytes),
        tick_hz_(tick_hz(device)),
        telemetry_(telemetry) {}

  Batch time(const Launch& work, std::int64_t repeats, int count, const Untimed& untimed) override {
    reserve_stamps(count + 1);
    const std::vector<Event> starts(count);
    const std::vector<Event> stops(count);

    const double host_start = host_seconds();
    if (!untimed.reset) work(stream_, warmup_repeats(repeats));
    if (untimed.poison) untimed.poison();
    stamp(0);
    for (int i = 0; i < count; ++i) {
      if (untimed.reset) untimed.reset();
      starts[i].record(stream_);
      work(stream_, repeats);
      stops[i].record(stream_);
      stamp(i + 1);
    }
    // Telemetry is instantaneous, so it is read while the GPU is in the middle of the batch.
    starts[count / 2].wait();
    Batch batch{.throttle_reasons = telemetry_.throttle_reasons()};
    const std::optional<double> driver_clock_hz = telemetry_.sm_clock_hz();
    stops.back().wait();
    batch.host_seconds = host_seconds() - host_start;

    const std::vector<ClockStamp> stamps = stamps_.download();
    for (int i = 0; i < count; ++i) {
      const auto clock_hz = mean_clock_hz(at(stamps, i), at(stamps, i + 1), tick_hz_);
      batch.samples.push_back(
          {stops[i].seconds_since(starts[i]), clock_hz ? clock_hz : driver_clock_hz});
    }
    return batch;
  }

  TracedBatch trace(const Call& call, int count, const std::function<void()>& prepare) override {
    reserve_stamps(2 * count);
    TracedBatch batch;
    std::optional<double> driver_clock_hz;
    Activities activities = trace_activities([&] {
      const double host_start = host_seconds();
      for (int i = 0; i < count; ++i) {
        prepare();
        stamp(2 * i);
        wait_for_device();
        call(stream_);
        if (i == count / 2) {
          batch.throttle_reasons = telemetry_.throttle_reasons();
          driver_clock_hz = telemetry_.sm_clock_hz();
        }
        wait_for_device();
        stamp(2 * i + 1);
      }
      wait_for_device();
      batch.host_seconds = host_seconds() - host_start;
    });
    const std::vector<ClockStamp> stamps = stamps_.download();
    const auto first = at(stamps, 0);
    const auto last = at(stamps, 2 * count - 1);
    const auto clock_hz = mean_clock_hz(first, last, tick_hz_);
    batch.clock_hz = clock_hz ? clock_hz : driver_clock_hz;
    batch.trace =
        split_into_calls(std::move(activities), "stamp_kernel(gpubench::ClockStamp", count,
                         static_cast<double>(last.front().ticks - first.front().ticks) / tick_hz_);
    return batch;
  }

  void empty_cache() override {
    constexpr std::int64_t kTimesCache = 2;
    if (zeros_.size() == 0) {
      zeros_ = Buffer<uint4>(kTimesCache * l2_bytes_ / std::int64_t{sizeof(uint4)});
      zeros_.clear();
    }
    launch(evict_kernel, {32 * multiprocessors_, 256, 0, stream_}, zeros_.data(), zeros_.size(),
           &zeros_.data()->x);
  }

  void wait() override { wait_for_device(); }

  void run(const Launch& work, std::int64_t repeats, const std::string& label) override {
    push_profiler_range(label);
    try {
      work(stream_, repeats);
      wait_for_device();
    } catch (...) {
      pop_profiler_range();
      throw;
    }
    pop_profiler_range();
  }

  SustainedRun sustain(const Launch& work, std::int64_t repeats, double seconds) override {
    SustainedRun run;
    if (!telemetry_.energy_joules()) return run;
    // The counter is polled on its own thread, because one reading can take longer than a launch.
    std::jthread reader([&](const std::stop_token& stop) {
      while (!stop.stop_requested()) {
        if (const auto joules = telemetry_.energy_joules())
          run.readings.push_back({host_seconds(), *joules});
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
      }
    });
    // A few launches are always queued, so that the GPU never waits for the host.
    const std::vector<Event> queued(4);
    const double start = host_seconds();
    for (; host_seconds() - start < seconds; ++run.launches) {
      const Event& oldest = queued[run.launches % queued.size()];
      oldest.wait();
      work(stream_, repeats);
      oldest.record(stream_);
    }
    wait_for_device();
    run.seconds = host_seconds() - start;
    reader.request_stop();
    reader.join();
    return run;
  }

  std::vector<Counts> count(const Launch& work, const Integers& repeats,
                            const std::vector<Counter>& counters) override {
    return read_counters(counters, repeats.size(), [&](std::size_t range) {
      work(stream_, repeats[range]);
      wait_for_device();
    });
  }

  PcieLink link() override { return telemetry_.condition().link; }

  PciePath pcie_path() override {
    constexpr std::int64_t kBytes = 8 << 20;
    const PinnedBuffer<char> source(kBytes);
    const Buffer<char> destination(kBytes);
    const Event awake;
    // The first copies wake the links from power saving, and the rest keep them busy while read.
    for (int i = 0; i < 128; ++i) {
      copy_async(destination.data(), source.data(), kBytes, stream_);
      if (i == 32) awake.record(stream_);
    }
    awake.wait();
    const Condition condition = telemetry_.condition();
    PciePath path{condition.link, read_pcie_hops(condition.pci_address.value())};
    wait_for_device();
    return path;
  }

  double time_lost_to_others() override {
    // A time slice lasts about 2 ms.
    const Buffer<double> lost_part(1);
    launch(watch_kernel, {}, ticks_in(5e-3), ticks_in(50e-6), lost_part.data());
    return lost_part.download().front();
  }

  std::vector<SmTime> time_each_sm() override {
    busy_work()(stream_, 1000);
    return sm_times_.download();
  }

  [[nodiscard]] Launch busy_work() const override {
    return [this](StreamRef stream, std::int64_t repeats) {
      launch(busy_kernel, {multiprocessors_, 256, 0, stream}, repeats, tick_hz_, sm_times_.data());
    };
  }

 private:
  [[nodiscard]] std::uint64_t ticks_in(double seconds) const {
    return static_cast<std::uint64_t>(seconds * tick_hz_);
  }

  void reserve_stamps(int boundaries) {
    const std::int64_t count = boundaries * multiprocessors_;
    if (stamps_.size() < count) stamps_ = Buffer<ClockStamp>(count);
  }

  [[nodiscard]] std::span<const ClockStamp> at(std::span<const ClockStamp> stamps,
                                               int boundary) const {
    return stamps.subspan(boundary * multiprocessors_, multiprocessors_);
  }

  void stamp(int boundary) const {
    // The clock is measured over far less than the 0.3 ms in which a 20-bit counter wraps.
    constexpr double kSpotSeconds = 100e-6;
    launch(stamp_kernel, {multiprocessors_, 1, 0, stream_},
           stamps_.data() + boundary * multiprocessors_, ticks_in(kSpotSeconds));
  }

  /// The default stream, where the vendor's libraries and the cases' resets also run.
  StreamRef stream_;
  std::int64_t multiprocessors_;
  std::int64_t l2_bytes_;
  double tick_hz_;
  const Telemetry& telemetry_;
  Buffer<ClockStamp> stamps_{0};
  Buffer<uint4> zeros_{0};
  Buffer<SmTime> sm_times_{multiprocessors_};
};

}  // namespace

double wall_seconds(const std::function<void()>& work) {
  wait_for_device();
  const double start = host_seconds();
  work();
  wait_for_device();
  return host_seconds() - start;
}

bool has_code_for_device() {
  GPU_API(FuncAttributes) attributes{};
  const auto* const kernel = reinterpret_cast<const void*>(stamp_kernel);
  if (GPU_API(FuncGetAttributes)(&attributes, kernel) == GPU_API(Success)) return true;
  static_cast<void>(GPU_API(GetLastError)());
  return false;
}

std::unique_ptr<Stopwatch> make_event_stopwatch(int device, const Properties& properties,
                                                const Telemetry& telemetry) {
  return std::make_unique<EventStopwatch>(device, properties.multiprocessors, properties.l2_bytes,
                                          telemetry);
}

}  // namespace gpubench::gpu

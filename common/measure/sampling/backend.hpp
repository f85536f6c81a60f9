// All that host code asks of a GPU. common/gpu implements it, and tests put a fake in its place.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "common/device/device.hpp"
#include "common/device/pcie.hpp"
#include "common/measure/sampling/counters.hpp"
#include "common/measure/sampling/launch.hpp"
#include "common/measure/sampling/trace.hpp"

namespace gpubench {

/// The repeats of the untimed warm-up launch that precedes a batch and hides launch latency.
constexpr std::int64_t warmup_repeats(std::int64_t repeats) { return (repeats + 7) / 8; }

struct Sample {
  double seconds = 0;  ///< Between two GPU events.
  std::optional<double> clock_hz;
};

struct Batch {
  std::vector<Sample> samples;
  double host_seconds = 0;  ///< For the whole batch, by the host's clock.
  std::vector<std::string> throttle_reasons;
};

struct TracedBatch {
  SplitTrace trace;
  std::optional<double> clock_hz;
  double host_seconds = 0;
  std::vector<std::string> throttle_reasons;
};

struct EnergyReading {
  double seconds = 0;  ///< By the host's clock.
  double joules = 0;
};

struct SustainedRun {
  std::int64_t launches = 0;
  double seconds = 0;
  std::vector<EnergyReading> readings;  ///< Empty where the GPU has no energy counter.
};

struct SmTime {
  std::uint64_t sm = 0;
  double seconds = 0;
};

/// Times work on one GPU. While it lives, launches and allocations go to that GPU.
class Stopwatch {
 public:
  virtual ~Stopwatch() = default;

  /// Takes `count` samples back to back, after one warm-up launch or else a reset before each.
  virtual Batch time(const Launch& launch, std::int64_t repeats, int count,
                     const Untimed& untimed) = 0;

  /// Makes `count` calls, each on an idle GPU and after `prepare`, and returns what each one ran.
  /// Throws CannotRun if that cannot be known.
  virtual TracedBatch trace(const Call& call, int count, const std::function<void()>& prepare) = 0;

  /// Queues work that leaves only clean lines of other data in the GPU's caches.
  virtual void empty_cache() = 0;

  /// Waits for the work in all streams.
  virtual void wait() = 0;

  /// Launches once and waits, inside a range that an outside profiler sees under `label`.
  virtual void run(const Launch& launch, std::int64_t repeats, const std::string& label) = 0;

  /// Launches without a pause for about `seconds`, and reads the energy counter all the while.
  /// Without a counter it returns at once.
  virtual SustainedRun sustain(const Launch& launch, std::int64_t repeats, double seconds) = 0;

  /// Returns the hardware counts of one launch for each element of `repeats`. The launches are
  /// replayed for as many passes as the counters need. Throws CannotRun with the cause and the fix.
  virtual std::vector<Counts> count(const Launch& launch, const Integers& repeats,
                                    const std::vector<Counter>& counters) = 0;

  /// The PCIe link's current state. An idle GPU lowers its link speed.
  virtual PcieLink link() = 0;

  /// Reads the PCIe links while copies keep them out of power saving.
  virtual PciePath pcie_path() = 0;

  /// The fraction of the next few milliseconds in which the GPU runs other processes' work.
  virtual double time_lost_to_others() = 0;

  /// How long each SM takes for the same few milliseconds of arithmetic.
  virtual std::vector<SmTime> time_each_sm() = 0;

  /// Work that keeps every SM busy and touches no memory.
  [[nodiscard]] virtual Launch busy_work() const = 0;
};

class Backend {
 public:
  virtual ~Backend() = default;

  [[nodiscard]] virtual std::string name() const = 0;
  /// Returns at least 1, or throws NoGpuError with the cause.
  virtual int device_count() = 0;
  virtual Properties properties(int index) = 0;
  virtual Condition condition(int index) = 0;
  /// Throws NoGpuError when this build has no code for the GPU.
  virtual std::unique_ptr<Stopwatch> open(int index) = 0;
};

}  // namespace gpubench

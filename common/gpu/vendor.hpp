// Host code that differs by the GPU's maker. nvidia/ and amd/ each implement it.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "common/device/device.hpp"
#include "common/measure/sampling/counters.hpp"
#include "common/measure/sampling/trace.hpp"

namespace gpubench::gpu {

/// Wraps NVML or ROCm SMI, loaded at run time. If the library is absent, all readings are empty.
class Telemetry {
 public:
  /// Finds the GPU by address, because the library and the runtime number GPUs differently.
  explicit Telemetry(const std::string& pci_address);
  ~Telemetry();

  /// Reports the GPU's state, except for what the runtime supplies, such as the free memory.
  [[nodiscard]] Condition condition() const;
  /// The reasons why the clock is throttled at this moment.
  [[nodiscard]] std::vector<std::string> throttle_reasons() const;
  /// The driver's current SM clock, a fallback for when the cycle counters give none.
  [[nodiscard]] std::optional<double> sm_clock_hz() const;
  /// The cumulative energy counter, which updates about every 0.1 s.
  [[nodiscard]] std::optional<double> energy_joules() const;
  /// "NVLink", "XGMI" or "PCIe", for two GPUs that can reach each other.
  [[nodiscard]] std::optional<std::string> direct_link_to(const Telemetry& other) const;

 private:
  struct Handle;
  std::unique_ptr<Handle> handle_;
};

/// What `work(0)`, `work(1)` and so on each add to these counters of the current device. Throws
/// CannotRun.
std::vector<Counts> read_counters(const std::vector<Counter>& counters, std::size_t ranges,
                                  const std::function<void(std::size_t)>& work);

/// All that any GPU ran for this process during `work`, which must wait for it. The times are in
/// the tracer's own unit. Throws CannotRun.
Activities trace_activities(const std::function<void()>& work);

/// Opens an NVTX or ROCTx range for an external profiler.
void push_profiler_range(const std::string& label);
void pop_profiler_range();

}  // namespace gpubench::gpu

// Host code that differs by the GPU's maker. nvidia/ and amd/ each implement it.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <functional>
#include "common/device/device.hpp"
#include "common/measure/sampling/counters.hpp"

namespace gpubench::gpu {

/// The vendor's management library, loaded at run time. Without it, nothing is known.
class Telemetry {
 public:
  /// Finds the GPU by address, because the library and the runtime number GPUs differently.
  explicit Telemetry(const std::string& pci_address);
  ~Telemetry();

  /// All but the free memory, which is the runtime's to tell.
  [[nodiscard]] Condition condition() const;
  /// What is holding the clock down at this moment.
  [[nodiscard]] std::vector<std::string> throttle_reasons() const;
  /// As the driver has it at this moment, for a GPU whose counters give no clock.
  [[nodiscard]] std::optional<double> sm_clock_hz() const;
  /// A counter that only rises, in steps some 0.1 s apart.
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

/// Marks a stretch of time for an outside profiler.
void push_profiler_range(const std::string& label);
void pop_profiler_range();

}  // namespace gpubench::gpu

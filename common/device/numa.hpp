#pragma once

#include <sched.h>

#include <filesystem>
#include <optional>
#include <string>

namespace gpubench {

/// Keeps this thread, the threads that it starts and the memory that they touch on a GPU's NUMA
/// node, for as long as it lives. What the machine does not have or allow is left as it is.
class NumaBinding {
 public:
  explicit NumaBinding(const std::optional<std::string>& pci_address,
                       const std::filesystem::path& devices = "/sys/bus/pci/devices");
  ~NumaBinding();
  NumaBinding(const NumaBinding&) = delete;
  NumaBinding& operator=(const NumaBinding&) = delete;

  /// Empty when neither memory nor CPUs were bound.
  [[nodiscard]] std::optional<int> node() const { return node_; }

 private:
  std::optional<int> node_;
  std::optional<cpu_set_t> previous_cpus_;
  bool prefers_node_ = false;
};

}  // namespace gpubench

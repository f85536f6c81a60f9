#pragma once

#include <sched.h>

#include <filesystem>
#include <optional>
#include <string>

namespace gpubench {

/// While it lives, binds this thread, the threads that it starts and their memory to a GPU's NUMA
/// node. Any binding that the machine does not support or allow is skipped.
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

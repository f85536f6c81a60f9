#include "common/device/numa.hpp"

#include <linux/mempolicy.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <fstream>

#include "common/base/text.hpp"

namespace gpubench {
namespace {

/// Parses a list such as "0-15,32-47". The list is empty for a node without CPUs.
cpu_set_t read_cpu_list(const std::filesystem::path& path) {
  cpu_set_t cpus{};
  std::ifstream list(path);
  for (int first = 0; list >> first; list.ignore()) {
    int last = first;
    if (list.peek() == '-') list.ignore() >> last;
    for (int cpu = first; cpu <= last && cpu < CPU_SETSIZE; ++cpu) CPU_SET(cpu, &cpus);
  }
  return cpus;
}

/// Prefers `node` for allocations, unless numactl or a scheduler has already set a memory policy.
bool prefer_memory_of(int node) {
  constexpr int kMaskBits = 64;
  int policy = MPOL_DEFAULT;
  if (node >= kMaskBits || syscall(SYS_get_mempolicy, &policy, nullptr, 0, nullptr, 0) != 0)
    return false;
  const std::uint64_t mask = std::uint64_t{1} << node;
  return policy == MPOL_DEFAULT &&
         syscall(SYS_set_mempolicy, MPOL_PREFERRED, &mask, kMaskBits + 1) == 0;
}

}  // namespace

NumaBinding::NumaBinding(const std::optional<std::string>& pci_address,
                         const std::filesystem::path& devices) {
  const std::filesystem::path device = devices / lowercase(pci_address.value_or("none"));
  int node = -1;
  if (!(std::ifstream(device / "numa_node") >> node) || node < 0) return;

  prefers_node_ = prefer_memory_of(node);
  cpu_set_t allowed{};
  cpu_set_t near = read_cpu_list(device / "local_cpulist");
  sched_getaffinity(0, sizeof(allowed), &allowed);
  CPU_AND(&near, &near, &allowed);
  if (sched_setaffinity(0, sizeof(near), &near) == 0) previous_cpus_ = allowed;
  if (prefers_node_ || previous_cpus_) node_ = node;
}

NumaBinding::~NumaBinding() {
  if (previous_cpus_) sched_setaffinity(0, sizeof(cpu_set_t), &*previous_cpus_);
  if (prefers_node_) syscall(SYS_set_mempolicy, MPOL_DEFAULT, nullptr, 0);
}

}  // namespace gpubench

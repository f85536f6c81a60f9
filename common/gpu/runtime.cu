#include "common/gpu/runtime.hpp"

#include <array>
#include <map>

#include "common/device/memory_budget.hpp"
#include "common/gpu/device_scope.hpp"
#include "common/gpu/event_stopwatch.hpp"
#include "common/gpu/primitives.cuh"
#include "common/gpu/vendor.hpp"

namespace gpubench::gpu {
namespace {

/// Creates the device's context, which fails on a GPU that is full, broken or in exclusive use.
void select(int index) {
  auto status = GPU_API(SetDevice)(index);
  if (status == GPU_API(Success)) status = GPU_API(Free)(nullptr);
  if (status != GPU_API(Success)) {
    throw NoGpuError("device " + std::to_string(index) + ": " + GPU_API(GetErrorString)(status));
  }
}

class Runtime final : public Backend {
 public:
  [[nodiscard]] std::string name() const override { return api::kName; }

  int device_count() override {
    int count = 0;
    const auto status = GPU_API(GetDeviceCount)(&count);
    if (status != GPU_API(Success)) throw NoGpuError(api::why_no_device(status));
    if (count == 0) throw NoGpuError("the driver reports no device");
    return count;
  }

  Properties properties(int index) override {
    // The query takes milliseconds, and Python opens the device for each row.
    if (properties_.contains(index)) return properties_.at(index);
    api::DeviceProperties queried{};
    require(GPU_API(GetDeviceProperties)(&queried, index), "reading the device's properties");
    return properties_[index] = {
               .name = queried.name,
               .arch = arch_name(queried),
               .multiprocessors = queried.multiProcessorCount,
               .warp_size = queried.warpSize,
               .max_threads_per_multiprocessor = queried.maxThreadsPerMultiProcessor,
               .shared_bytes_per_multiprocessor =
                   attribute(api::kSharedBytesPerMultiprocessor, index),
               .shared_bytes_per_block = shared_bytes_per_block(index),
               .clock_hz = 1000 * attribute(api::kClockKhz, index),
               .memory_clock_hz = 1000 * attribute(api::kMemoryClockKhz, index),
               .memory_bus_bits = queried.memoryBusWidth,
               .memory_bytes = static_cast<std::int64_t>(queried.totalGlobalMem),
               .l2_bytes = queried.l2CacheSize};
  }

  Condition condition(int index) override {
    select(index);
    std::size_t free = 0;
    std::size_t total = 0;
    require(GPU_API(MemGetInfo)(&free, &total), "reading the free memory");
    Condition condition = telemetry(index).condition();
    // NVML may be missing in a container, but a MIG slice also says so in its name.
    if (properties(index).name.find(" MIG ") != std::string::npos) condition.partitioned = true;
    condition.free_bytes = static_cast<std::int64_t>(free);
    condition.coherent_host_link = has_coherent_host_link(index);
    condition.integrated = attribute(api::kIntegrated, index) != 0;
    if (const auto hops = read_pcie_hops(condition.pci_address.value()); !hops.empty())
      condition.slot_lanes = hops.front().supported.lanes;
    condition.host_bytes = host_memory_bytes();
    for (int other = 0; other < device_count(); ++other) {
      if (other != index) condition.peers.push_back({other, link_between(index, other)});
    }
    return condition;
  }

  std::unique_ptr<Stopwatch> open(int index) override {
    select(index);
    const Properties device = properties(index);
    if (!has_code_for_device()) {
      throw NoGpuError("this build has no code for " + device.name + " (" + device.arch +
                       "); add it to " + kArchitecturesOption + " and build again");
    }
    return make_event_stopwatch(index, device, telemetry(index));
  }

 private:
  std::string link_between(int index, int other) {
    int reaches = 0;
    require(GPU_API(DeviceCanAccessPeer)(&reaches, index, other), "asking about a peer");
    return reaches == 0 ? "host"
                        : telemetry(index).direct_link_to(telemetry(other)).value_or("direct");
  }

  const Telemetry& telemetry(int index) {
    std::array<char, 32> address{};
    require(GPU_API(DeviceGetPCIBusId)(address.data(), address.size(), index),
            "reading the PCI address");
    return telemetry_.try_emplace(index, address.data()).first->second;
  }

  std::map<int, Properties> properties_;
  std::map<int, Telemetry> telemetry_;
};

}  // namespace

std::unique_ptr<Backend> make_backend() { return std::make_unique<Runtime>(); }

int selected_device() { return current_device(); }

void on_device(int index, const std::function<void()>& work) {
  const DeviceScope scope(index);
  work();
}

}  // namespace gpubench::gpu

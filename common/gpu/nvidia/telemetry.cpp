// NVML's functions are found with dlsym, because not every toolkit ships nvml.h. The tests run this
// file against a mock that is compiled with the real header.
#include <array>
#include <cstdint>
#include <utility>

#include "common/device/throttle.hpp"
#include "common/gpu/shared_library.hpp"
#include "common/gpu/vendor.hpp"

namespace gpubench::gpu {
namespace {

constexpr int kSuccess = 0;

constexpr std::array<std::pair<std::uint64_t, const char*>, 8> kThrottleReasons{{
    {0x2, "application clocks"},
    {0x4, throttle::kPowerCap},
    {0x8, throttle::kHardwareSlowdown},
    {0x10, "sync boost"},
    {0x20, throttle::kSoftwareThermal},
    {0x40, throttle::kHardwareThermal},
    {0x80, throttle::kPowerBrake},
    {0x100, "display clock"},
}};

}  // namespace

struct Telemetry::Handle {
  SharedLibrary nvml{"libnvidia-ml.so.1"};
  std::string pci_address;
  void* device = nullptr;

  template <class T = unsigned, class... Rest>
  std::optional<T> get(const char* function, Rest... rest) const {
    T value{};
    if (device == nullptr || nvml.call(function, device, &value, rest...) != kSuccess) return {};
    return value;
  }

  [[nodiscard]] std::optional<double> watts(const char* function) const {
    const auto milliwatts = get(function);
    return milliwatts ? std::optional(*milliwatts / 1e3) : std::nullopt;
  }

  [[nodiscard]] bool is_used_by_other_process() const {
    // Given no buffer, the call returns only the number of processes, including this one.
    unsigned processes = 0;
    if (device != nullptr)
      nvml.call("nvmlDeviceGetComputeRunningProcesses_v3", device, &processes, nullptr);
    using Utilization = std::array<unsigned, 2>;  // Percent of the time: the chip, and its memory.
    constexpr unsigned kIdlePercent = 5;
    return processes > 1 &&
           get<Utilization>("nvmlDeviceGetUtilizationRates").value_or(Utilization{})[0] >
               kIdlePercent;
  }
};

Telemetry::Telemetry(const std::string& pci_address) : handle_(std::make_unique<Handle>()) {
  handle_->pci_address = pci_address;
  void* device = nullptr;
  if (handle_->nvml.call("nvmlInit_v2") == kSuccess &&
      handle_->nvml.call("nvmlDeviceGetHandleByPciBusId_v2", pci_address.c_str(), &device) ==
          kSuccess) {
    handle_->device = device;
  }
}

Telemetry::~Telemetry() = default;

Condition Telemetry::condition() const {
  unsigned pending = 0;
  Condition condition{.pci_address = handle_->pci_address,
                      .link = {handle_->get("nvmlDeviceGetCurrPcieLinkGeneration"),
                               handle_->get("nvmlDeviceGetCurrPcieLinkWidth")},
                      .max_link = {handle_->get("nvmlDeviceGetMaxPcieLinkGeneration"),
                                   handle_->get("nvmlDeviceGetMaxPcieLinkWidth")},
                      .power = {handle_->watts("nvmlDeviceGetEnforcedPowerLimit"),
                                handle_->watts("nvmlDeviceGetPowerManagementDefaultLimit")},
                      .partitioned = handle_->get("nvmlDeviceGetMigMode", &pending) == 1U};
  // On a MIG slice, NVML would also report the work of the other slices.
  condition.used_by_other_process = !condition.partitioned && handle_->is_used_by_other_process();
  if (const auto ecc = handle_->get("nvmlDeviceGetEccMode", &pending)) condition.ecc = *ecc != 0;
  std::array<char, 80> version{};
  if (handle_->nvml.call("nvmlSystemGetDriverVersion", version.data(), unsigned{version.size()}) ==
      kSuccess) {
    condition.driver = version.data();
  }
  return condition;
}

std::vector<std::string> Telemetry::throttle_reasons() const {
  // Older drivers have only the second name, which CUDA 13 deprecates.
  auto bits = handle_->get<std::uint64_t>("nvmlDeviceGetCurrentClocksEventReasons");
  if (!bits) bits = handle_->get<std::uint64_t>("nvmlDeviceGetCurrentClocksThrottleReasons");
  std::vector<std::string> reasons;
  for (const auto& [bit, reason] : kThrottleReasons) {
    if ((bits.value_or(0) & bit) != 0) reasons.emplace_back(reason);
  }
  return reasons;
}

std::optional<double> Telemetry::sm_clock_hz() const {
  constexpr int kSmClock = 1;
  unsigned megahertz = 0;
  if (handle_->device == nullptr || handle_->nvml.call("nvmlDeviceGetClockInfo", handle_->device,
                                                       kSmClock, &megahertz) != kSuccess)
    return {};
  return megahertz * 1e6;
}

std::optional<double> Telemetry::energy_joules() const {
  const auto millijoules = handle_->get<std::uint64_t>("nvmlDeviceGetTotalEnergyConsumption");
  if (!millijoules) return std::nullopt;
  return static_cast<double>(*millijoules) / 1e3;
}

std::optional<std::string> Telemetry::direct_link_to(const Telemetry& other) const {
  constexpr int kOverNvlink = 2;
  int status = -1;
  if (handle_->device == nullptr || other.handle_->device == nullptr) return std::nullopt;
  const auto answer = handle_->nvml.call("nvmlDeviceGetP2PStatus", handle_->device,
                                         other.handle_->device, kOverNvlink, &status);
  if (answer != kSuccess) return std::nullopt;
  return status == kSuccess ? "NVLink" : "PCIe";
}

}  // namespace gpubench::gpu

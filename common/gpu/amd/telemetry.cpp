// ROCm SMI is loaded with dlopen, so that the program starts without it. The tests run this file
// against a mock that is compiled with the real header.
#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <sstream>
#include <string_view>

#include "common/device/pcie.hpp"
#include "common/gpu/shared_library.hpp"
#include "common/gpu/vendor.hpp"

namespace gpubench::gpu {
namespace {

constexpr int kSuccess = 0;

/// Mirrors rsmi_gpu_metrics_t, whose start is the same in ROCm 5 to 7. Each release appends fields.
struct alignas(8) Metrics {
  std::array<std::byte, 54> before_clock;
  std::uint16_t gfx_clock_mhz;
  std::array<std::uint16_t, 6> other_clocks;
  std::uint32_t throttle_status;
  std::uint16_t fan_speed;
  std::uint16_t pcie_lanes;
  std::uint16_t pcie_speed;  ///< In 0.1 GT/s.
  std::array<std::byte, 65536> rest;
};

/// A field that the GPU lacks has all bits set.
template <class T>
std::optional<T> if_given(T field) {
  if (field == 0 || field == std::numeric_limits<T>::max()) return std::nullopt;
  return field;
}

/// Converts "0000:c1:00.0" to ROCm SMI's id, omitting the PCI function, which differs by partition.
std::uint64_t card_id(const std::string& pci_address) {
  std::uint64_t domain = 0;
  std::uint64_t bus = 0;
  std::uint64_t device = 0;
  char colon = 0;
  std::istringstream(pci_address) >> std::hex >> domain >> colon >> bus >> colon >> device;
  return domain << 32 | bus << 8 | device << 3;
}

}  // namespace

struct Telemetry::Handle {
  SharedLibrary smi{"librocm_smi64.so.1", "librocm_smi64.so.7", "librocm_smi64.so"};
  std::string pci_address;
  std::optional<std::uint32_t> index;

  template <class... Args>
  bool call(const char* function, Args... args) const {
    return index && smi.call(function, *index, args...) == kSuccess;
  }

  [[nodiscard]] Metrics metrics() const {
    Metrics metrics{};
    return call("rsmi_dev_gpu_metrics_info_get", &metrics) ? metrics : Metrics{};
  }
};

Telemetry::Telemetry(const std::string& pci_address) : handle_(std::make_unique<Handle>()) {
  constexpr std::uint64_t kCardBits = 0xffff'ffff'0000'fff8;
  handle_->pci_address = pci_address;
  const SharedLibrary& smi = handle_->smi;
  std::uint32_t count = 0;
  if (smi.call("rsmi_init", std::uint64_t{0}) != kSuccess ||
      smi.call("rsmi_num_monitor_devices", &count) != kSuccess)
    return;
  for (std::uint32_t index = 0; index < count && !handle_->index; ++index) {
    std::uint64_t id = 0;
    if (smi.call("rsmi_dev_pci_id_get", index, &id) == kSuccess &&
        (id & kCardBits) == card_id(pci_address)) {
      handle_->index = index;
    }
  }
}

Telemetry::~Telemetry() = default;

Condition Telemetry::condition() const {
  constexpr std::uint64_t kMemoryController = 0x1;
  constexpr int kDriver = 0;
  const Metrics metrics = handle_->metrics();
  Condition condition{
      .pci_address = handle_->pci_address,
      .link = {pcie_generation(metrics.pcie_speed / 10.0), if_given(metrics.pcie_lanes)}};
  if (std::uint64_t blocks = 0; handle_->call("rsmi_dev_ecc_enabled_get", &blocks)) {
    condition.ecc = (blocks & kMemoryController) != 0;
  }
  std::uint64_t microwatts = 0;
  if (handle_->call("rsmi_dev_power_cap_get", std::uint32_t{0}, &microwatts) && microwatts > 0)
    condition.power.watts = static_cast<double>(microwatts) / 1e6;
  if (handle_->call("rsmi_dev_power_cap_default_get", &microwatts))
    condition.power.default_watts = static_cast<double>(microwatts) / 1e6;
  std::array<char, 80> text{};
  const std::uint32_t room = text.size() - 1;
  if (handle_->call("rsmi_dev_compute_partition_get", text.data(), room)) {
    condition.partitioned = std::string_view(text.data()) != "SPX";
  }
  if (handle_->index &&
      handle_->smi.call("rsmi_version_str_get", kDriver, text.data(), room) == kSuccess) {
    condition.driver = text.data();
  }
  return condition;
}

std::vector<std::string> Telemetry::throttle_reasons() const {
  // What each bit means differs from chip to chip, and the library does not say.
  const auto status = if_given(handle_->metrics().throttle_status);
  if (!status) return {};
  std::ostringstream reason;
  reason << "status 0x" << std::hex << *status;
  return {reason.str()};
}

std::optional<double> Telemetry::sm_clock_hz() const {
  const auto megahertz = if_given(handle_->metrics().gfx_clock_mhz);
  if (!megahertz) return std::nullopt;
  return *megahertz * 1e6;
}

std::optional<double> Telemetry::energy_joules() const {
  std::uint64_t counter = 0;
  float microjoules_each = 0;
  std::uint64_t timestamp = 0;
  if (!handle_->call("rsmi_dev_energy_count_get", &counter, &microjoules_each, &timestamp) ||
      !if_given(counter))
    return std::nullopt;
  return static_cast<double>(counter) * microjoules_each / 1e6;
}

std::optional<std::string> Telemetry::direct_link_to(const Telemetry& other) const {
  constexpr int kXgmi = 2;
  std::uint64_t hops = 0;
  int type = 0;
  const bool known = other.handle_->index &&
                     handle_->call("rsmi_topo_get_link_type", *other.handle_->index, &hops, &type);
  if (!known) return std::nullopt;
  return type == kXgmi ? "XGMI" : "PCIe";
}

}  // namespace gpubench::gpu

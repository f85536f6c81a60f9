#include "reports/report.hpp"

#include <fmt/format.h>

#include "common/device/limits.hpp"

namespace gpubench {

DeviceRecord record_of(const Device& device) {
  const Condition& condition = device.condition;
  const std::string& architecture = device.architecture.name;
  Fields properties{{"architecture", architecture.empty() ? Value() : architecture},
                    {"sms", device.sms()}};
  for_each_number(device.reported,
                  [&](const char* key, std::int64_t number, int) { properties.set(key, number); });
  properties.update({{"memory_data_rate", or_null(memory_data_rate(device))},
                     {"last_level_cache_bytes", device.last_level_cache_bytes()},
                     {"free_bytes", or_null(condition.free_bytes)},
                     {"ecc", or_null(condition.ecc)},
                     {"partitioned", device.is_slice()},
                     {"pcie_generation", or_null(condition.link.generation)},
                     {"pcie_lanes", or_null(condition.link.lanes)},
                     {"pcie_max_generation", or_null(condition.max_link.generation)},
                     {"pcie_max_lanes", or_null(condition.max_link.lanes)},
                     {"pcie_slot_lanes", or_null(condition.slot_lanes)},
                     {"power_limit_watts", or_null(condition.power.watts)},
                     {"default_power_limit_watts", or_null(condition.power.default_watts)},
                     {"pci_address", or_null(condition.pci_address)},
                     {"driver", or_null(condition.driver)}});
  return {device.index, device.reported.name, device.reported.arch, device.card, properties};
}

std::vector<Result> peak_rows(const Device& device) {
  const auto description =
      std::make_shared<Description>(Description{.plot = {}, .name = kDeviceRows});
  std::vector<Result> rows;
  for (const auto& [name, unit, limit] : all_limits(device)) {
    add_unit(*description, unit);
    rows.push_back({.id = fmt::format("{}/limit={}", kDeviceRows, name),
                    .device = device.index,
                    .benchmark = kDeviceRows,
                    .params = {{"limit", name}},
                    .unit = unit,
                    .peak = limit.at(std::nullopt),
                    .description = description});
  }
  return rows;
}

ExitCode exit_code(Health::Verdict verdict) {
  constexpr std::array kCodes{ExitCode::ok, ExitCode::too_slow, ExitCode::wrong_result,
                              ExitCode::inconclusive};
  return kCodes.at(static_cast<std::size_t>(verdict));
}

ExitCode exit_code(const Report& report) {
  ExitCode code = exit_code(report.results);
  for (const DeviceRecord& device : report.devices) {
    if (device.health) code = more_severe(code, exit_code(device.health->verdict));
  }
  return code;
}

}  // namespace gpubench

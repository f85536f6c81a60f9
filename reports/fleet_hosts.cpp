#include "reports/fleet_hosts.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace gpubench {

std::string HostCensus::Visit::commonest_name() const {
  std::map<std::string, int> counts;
  for (const auto& [gpu, name] : names) ++counts[name];
  return std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; })
      ->first;
}

void HostCensus::add(const std::string& host, const std::string& file, const Report& report) {
  Visit visit{file};
  for (const DeviceRecord& device : report.devices) {
    const std::string address = to_text(device.properties["pci_address"]);
    visit.names[fmt::format("{} {}", device.index, address)] = device.name;
  }
  if (visit.names.empty()) return;
  // A GPU that was seen before starts a new visit, so that an older file cannot hide a loss.
  std::vector<Visit>& visits = visits_[host];
  const auto was_seen = [&](const auto& entry) {
    return visits.back().names.contains(entry.first);
  };
  if (visits.empty() || std::ranges::any_of(visit.names, was_seen)) {
    visits.push_back(visit);
  } else {
    visits.back().names.merge(visit.names);
  }
}

std::vector<HostCensus::Miscount> HostCensus::miscounts(
    std::optional<std::int64_t> expected) const {
  std::map<std::string, std::int64_t> most;
  for (const auto& [host, visits] : visits_) {
    for (const Visit& visit : visits) {
      std::int64_t& count = most[visit.commonest_name()];
      count = std::max<std::int64_t>(count, std::ssize(visit.names));
    }
  }
  std::vector<Miscount> found;
  for (const auto& [host, visits] : visits_) {
    for (const Visit& visit : visits) {
      const std::int64_t count = std::ssize(visit.names);
      const std::int64_t wanted = expected.value_or(most.at(visit.commonest_name()));
      if (count == wanted) continue;
      found.push_back(
          {host, visit.file,
           fmt::format("has {} GPU{}, and {}", count, count == 1 ? "" : "s",
                       expected
                           ? fmt::format("should have {}", wanted)
                           : fmt::format("another host has {} (--gpus any allows that)", wanted))});
    }
  }
  return found;
}

}  // namespace gpubench

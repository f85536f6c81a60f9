#include "reports/gates/fleet_hosts.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/base/text.hpp"

namespace gpubench {
namespace {

bool ran_on_every_gpu(const Report& report) {
  const std::string command = lowercase(join(report.run.argv, "=")) + "=";
  if (command.find("=--device=") == std::string::npos) return report.devices.size() > 1;
  return command.find("=--device=all=") != std::string::npos;
}

}  // namespace

std::vector<HostCensus::Visit> HostCensus::Host::visits() const {
  // Runs on all GPUs are not merged, so that an older file cannot hide a missing GPU.
  return whole.empty() ? std::vector{pieced} : whole;
}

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
  Host& seen = hosts_[host];
  if (ran_on_every_gpu(report)) {
    seen.whole.push_back(visit);
  } else {
    seen.pieced.file = file;
    seen.pieced.names.merge(visit.names);
  }
}

std::vector<HostCensus::Miscount> HostCensus::miscounts(
    std::optional<std::int64_t> expected) const {
  std::map<std::string, std::int64_t> most;
  for (const auto& [host, seen] : hosts_) {
    for (const Visit& visit : seen.visits()) {
      std::int64_t& count = most[visit.commonest_name()];
      count = std::max<std::int64_t>(count, std::ssize(visit.names));
    }
  }
  std::vector<Miscount> found;
  for (const auto& [host, seen] : hosts_) {
    for (const Visit& visit : seen.visits()) {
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

#include "reports/gates/link_health.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace gpubench {
namespace {

std::string describe(PcieLink link) {
  return fmt::format("PCIe {} x{}", link.generation.value(), link.lanes.value());
}

}  // namespace

std::optional<LinkFinding> judge_link(const Condition& condition, const PciePath& path) {
  if (condition.coherent_host_link || condition.integrated) return std::nullopt;
  const PcieLink most = condition.max_link;
  if (path.hops.empty()) {
    if (capacity(path.link) == 0 || capacity(path.link) >= capacity(most)) return std::nullopt;
    return LinkFinding{false,
                       fmt::format("the link is {}, of at most {}. The ports above it cannot "
                                   "be seen, so it may be built that way",
                                   describe(path.link), describe(most))};
  }

  std::vector<PcieHop> hops = path.hops;
  // The driver also knows of limits that the card's registers do not show.
  if (capacity(most) > 0) {
    PcieLink& own = hops.front().supported;
    own = {std::min(own.generation, most.generation), std::min(own.lanes, most.lanes)};
  }
  // The slowest link decides what the path carries.
  const PcieHop slowest =
      std::ranges::min(hops, {}, [](const PcieHop& hop) { return capacity(hop.trained); });
  const PcieHop narrowest =
      std::ranges::min(hops, {}, [](const PcieHop& hop) { return capacity(hop.supported); });
  if (capacity(slowest.trained) < capacity(narrowest.supported)) {
    return LinkFinding{
        true, fmt::format("the link at port {} trained at {}, and its ends support {}",
                          slowest.port, describe(slowest.trained), describe(slowest.supported))};
  }
  if (capacity(narrowest.supported) >= capacity(most)) return std::nullopt;
  return LinkFinding{
      false, fmt::format("the link at port {} is built for {}, and the card for {}", narrowest.port,
                         describe(narrowest.supported), describe(most))};
}

}  // namespace gpubench

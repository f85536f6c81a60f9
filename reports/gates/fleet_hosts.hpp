// Counts each host's GPUs, to find hosts that have lost one.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "reports/report.hpp"

namespace gpubench {

class HostCensus {
 public:
  struct Miscount {
    std::string host;
    std::string file;
    std::string text;
  };

  void add(const std::string& host, const std::string& file, const Report& report);

  /// The hosts that do not have `expected` GPUs; without that, those that have fewer than another
  /// host with the same kind of card.
  [[nodiscard]] std::vector<Miscount> miscounts(std::optional<std::int64_t> expected) const;

 private:
  /// The GPUs that were seen on one host.
  struct Visit {
    std::string file;
    std::map<std::string, std::string> names;  ///< GPU names, by index and PCI address.

    [[nodiscard]] std::string commonest_name() const;
  };

  struct Host {
    std::vector<Visit> whole;
    Visit pieced;  ///< Merged from the runs that used only some of the host's GPUs.

    [[nodiscard]] std::vector<Visit> visits() const;
  };

  std::map<std::string, Host> hosts_;
};

}  // namespace gpubench

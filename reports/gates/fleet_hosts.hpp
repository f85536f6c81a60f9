// Has a host lost a GPU?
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
  /// One look at all of a host.
  struct Visit {
    std::string file;
    std::map<std::string, std::string> names;  ///< By the GPU's index and address.

    [[nodiscard]] std::string commonest_name() const;
  };

  struct Host {
    std::vector<Visit> whole;
    Visit pieced;  ///< From the files of runs that chose their GPUs.

    [[nodiscard]] std::vector<Visit> visits() const;
  };

  std::map<std::string, Host> hosts_;
};

}  // namespace gpubench

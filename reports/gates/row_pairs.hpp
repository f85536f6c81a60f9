// Which row of BASE each row of NEW is compared with.
#pragma once

#include <cstdint>
#include <vector>

#include "reports/report.hpp"

namespace gpubench {

/// Either row may be null.
struct RowPair {
  std::int64_t device;
  const Result* base;
  const Result* fresh;
  bool was_asked_for = true;  ///< NEW's command should have given the row.

  [[nodiscard]] const Result& either() const { return fresh != nullptr ? *fresh : *base; }
};

/// BASE's only GPU, or the one with this index, or else the first of this name. May be null.
const DeviceRecord* counterpart(const Report& base, const DeviceRecord& device);

std::vector<RowPair> pair_rows(const Report& base, const Report& fresh);

}  // namespace gpubench

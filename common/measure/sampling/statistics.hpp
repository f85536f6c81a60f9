#pragma once

#include <cstdint>
#include <vector>

namespace gpubench {

struct Summary {
  double median = 0;
  double min = 0;
  double max = 0;
  double spread = 0;  ///< The interquartile range divided by the median.
  std::int64_t count = 0;
};

/// `values` must not be empty.
Summary summarize(std::vector<double> values);

}  // namespace gpubench

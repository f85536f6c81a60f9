#include "common/measure/sampling/statistics.hpp"

#include <algorithm>
#include <cmath>

namespace gpubench {

Summary summarize(std::vector<double> values) {
  std::ranges::sort(values);
  const auto quantile = [&](double fraction) {
    const double position = fraction * static_cast<double>(values.size() - 1);
    const double below = std::floor(position);
    return std::lerp(values.at(static_cast<std::size_t>(below)),
                     values.at(static_cast<std::size_t>(std::ceil(position))), position - below);
  };
  const double median = quantile(0.5);
  return {.median = median,
          .min = values.front(),
          .max = values.back(),
          .spread = (quantile(0.75) - quantile(0.25)) / median,
          .count = std::ssize(values)};
}

}  // namespace gpubench

#include "common/measure/description.hpp"

#include <algorithm>

namespace gpubench {

Quantity usual_unit(const std::string& unit) {
  if (unit == "s") return {unit, "ns", Notation::nano};
  if (unit == "FLOP/s" || unit == "op/s") return {unit, "T" + unit, Notation::tera};
  if (unit == "B/s") return {unit, "GB/s", Notation::giga};
  return {unit, unit, Notation::prefixed};
}

void add_unit(Description& description, const std::string& unit) {
  if (std::ranges::count(description.units, unit, &Quantity::name) == 0)
    description.units.push_back(usual_unit(unit));
}

}  // namespace gpubench

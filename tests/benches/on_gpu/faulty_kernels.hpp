// The product's kernels and checks, with a memory that gets the accesses of one lane in one block
// wrong.
#pragma once

#include "benches/memory/global/stream.hpp"
#include "benches/memory/shared/traffic.hpp"

namespace gpubench::testing {

enum class Fault : std::uint8_t { none, drop_load, misplace_load, drop_store, misplace_store };

/// These run at 64 bits, whatever their argument says.
Check check_with(Fault fault, Harness& harness, const SharedTraffic& traffic);
Check check_with(Fault fault, Harness& harness, const Stream& stream);

Check check_ones_against(double expected, double tolerance);

/// Compares floats of which the one at `index` is NaN, as is the value expected there.
Check check_nan_at(std::int64_t index);

/// A right fp64 product, of which one element is then changed by `error`.
Check check_product_off_by(double error);

}  // namespace gpubench::testing

// The case of a call whose work its author declares, under the roof that binds it.
#pragma once

#include <optional>

#include "common/measure/benchmark.hpp"

namespace gpubench {

struct Work {
  std::optional<double> bytes;  ///< What the call must read and write, each byte counted once.
  std::optional<double> flops;
  Arithmetic type = Arithmetic::fp32;  ///< The units that do the `flops`.
  Cache cache = Cache::cold;
  std::optional<double> written_bytes;  ///< The part of `bytes` that is written, if known.
};

/// Throws InputError for an amount that is not positive.
void require_valid(const Work& work);

/// A case without its `run`. Its value is in FLOP/s if there are `flops`, else in B/s if there are
/// `bytes`, and else the time of a call.
Case case_of(const Device& device, const Work& work);

}  // namespace gpubench

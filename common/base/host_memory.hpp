// Running out of host memory is reported like bad input, because it is not a GPU fault.
#pragma once

#include <new>
#include <string>

#include "common/base/errors.hpp"

namespace gpubench {

inline constexpr const char* kOutOfMemory = "out of host memory";

/// Calls `work`. If memory runs out, throws an InputError that says what the program was `doing`.
template <class Work>
auto with_oom_context(const std::string& doing, const Work& work) {
  try {
    return work();
  } catch (const std::bad_alloc&) {
    throw InputError(std::string(kOutOfMemory) + " while " + doing);
  }
}

}  // namespace gpubench

#pragma once

#include <cstdint>

namespace gpubench {

constexpr std::int64_t divide_up(std::int64_t count, std::int64_t each) {
  return (count + each - 1) / each;
}

}  // namespace gpubench

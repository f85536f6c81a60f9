#pragma once

#include <gmock/gmock.h>

#include <string>

#include "common/base/errors.hpp"

namespace gpubench::testing {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::Optional;
using ::testing::StartsWith;

/// The message of the `Error` that `action` throws.
template <class Error = InputError, class Action>
std::string error_message_of(Action action) {
  try {
    static_cast<void>(action());
  } catch (const Error& error) {
    return error.what();
  }
  return "(nothing was thrown)";
}

}  // namespace gpubench::testing

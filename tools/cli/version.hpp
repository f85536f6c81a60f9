#pragma once

namespace gpubench {

extern const char* const kVersion;
extern const char* const kCommit;
extern const char* const kBuiltArchitectures;

}  // namespace gpubench

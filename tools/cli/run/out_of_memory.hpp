#pragma once

namespace gpubench {

/// A std::bad_alloc that escapes a destructor or an OpenMP loop cannot be caught. After this call,
/// it prints a line on stderr and exits with code 2 instead of aborting.
void report_uncaught_bad_alloc();

}  // namespace gpubench

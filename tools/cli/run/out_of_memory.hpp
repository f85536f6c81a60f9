#pragma once

namespace gpubench {

/// No handler sees a std::bad_alloc that leaves a destructor or an OpenMP loop. After this call,
/// such a one is a line on stderr and exit code 2, and not an abort.
void report_uncaught_bad_alloc();

}  // namespace gpubench

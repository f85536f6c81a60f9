#pragma once

#include <cstddef>
#include <string>

#include "tools/cli/output/console.hpp"

namespace gpubench {

/// A one-line bar on a terminal, which is wiped at the end. Elsewhere it writes nothing.
class Progress {
 public:
  Progress(const Console& console, std::size_t total) : console_(console), total_(total) {}
  ~Progress() { wipe(console_); }
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  void start(const std::string& label);

  static void wipe(const Console& console);

 private:
  const Console& console_;
  std::size_t total_;
  std::size_t done_ = 0;
};

}  // namespace gpubench

#pragma once

#include <ostream>
#include <string_view>

#include "common/base/text.hpp"

namespace gpubench {

/// Results go to `out`. Everything else goes to `err`, so that `--json -` always parses.
struct Console {
  std::ostream& out;
  std::ostream& err;
  bool colour = false;
  bool progress = false;

  void complain(std::string_view message) const {
    err << "gpubench: " << printable(message) << '\n';
  }
};

}  // namespace gpubench

#include "tools/cli/run/progress.hpp"

#include <fmt/format.h>

namespace gpubench {
namespace {

constexpr const char* kWipeLine = "\r\x1b[K";

}  // namespace

void Progress::wipe(const Console& console) {
  if (console.progress) console.err << kWipeLine << std::flush;
}

void Progress::start(const std::string& label) {
  constexpr std::size_t kCells = 20;
  if (!console_.progress) return;
  const std::size_t filled = kCells * done_ / total_;
  console_.err << fmt::format("{}{:█<{}}{:·<{}} {}/{} {:.44}", kWipeLine, "", filled, "",
                              kCells - filled, ++done_, total_, label)
               << std::flush;
}

}  // namespace gpubench

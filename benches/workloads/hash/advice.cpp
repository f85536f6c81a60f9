#include "benches/workloads/hash/advice.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/base/text.hpp"

namespace gpubench {
namespace {

double metric(const Result& row, const char* name) {
  return as_number(row.metrics[name]).value_or(0);
}

/// The parameters in which this set of rows differs from the others.
std::string setting_of(const Result& row, std::span<const Result> all) {
  std::vector<std::string> parts;
  for (const Fields::Entry& param : row.params) {
    const auto differs = [&](const Result& other) {
      return other.params[param.first] != param.second;
    };
    if (param.first != "kernel" && std::ranges::any_of(all, differs))
      parts.push_back(param.first + " " + to_text(param.second));
  }
  return parts.empty() ? "" : join(parts) + ": ";
}

std::string advice_for(const Result& global, const Result& fastest, const Result& slowest) {
  constexpr double kWorthIt = 1.05;
  const double gain = fastest.value.value() / global.value.value();
  std::string advice =
      fmt::format("use {}, {:.1f} times as fast as global", fastest.params.text("kernel"), gain);
  if (gain < kWorthIt) {
    advice = fmt::format("stay in global memory; shared is at best {:.2f} times as fast", gain);
  } else if (fastest.params.text("kernel") == "perfect") {
    advice +=
        fmt::format(", with {:.0f} loads a warp in place of {:.0f}",
                    metric(fastest, "requests_per_warp"), metric(global, "requests_per_warp"));
  }
  if (slowest.value >= global.value) return advice;
  return advice + fmt::format(
                      "; {} is slower than global, with {:.0f}% of its time in the copy and "
                      "{:.0f}% in bank conflicts",
                      slowest.params.text("kernel"), 100 * metric(slowest, "copy_share"),
                      100 * metric(slowest, "conflict_share"));
}

}  // namespace

void advise_on_kernels(std::span<Result> rows) {
  for (auto& rivals : sweeps_along("kernel", rows)) {
    const auto found = std::ranges::find(
        rivals, "global", [](const Result* row) { return row->params.text("kernel"); });
    if (found == rivals.end() || rivals.size() < 2) continue;
    Result& global = **found;
    rivals.erase(found);
    const auto [slowest, fastest] = std::ranges::minmax(rivals, {}, &Result::value);
    global.metrics.set("advice", setting_of(global, rows) + advice_for(global, *fastest, *slowest));
  }
}

}  // namespace gpubench

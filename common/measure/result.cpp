#include "common/measure/result.hpp"

#include <algorithm>
#include <map>

namespace gpubench {

std::shared_ptr<const Description> Result::empty_description() {
  static const auto kEmpty = std::make_shared<const Description>();
  return kEmpty;
}

bool Result::id_starts_with(const std::string& start) const {
  return (id + '/').starts_with(benchmark + '/' + start);
}

std::optional<SmokeRow::Part> Result::smoke_part() const {
  for (const SmokeRow& each : description->smoke) {
    if (id == benchmark + '/' + each.row) return each.part;
  }
  return std::nullopt;
}

std::optional<double> Result::seconds() const {
  return is_time(unit) ? value : as_number(metrics["call_seconds"]);
}

std::vector<std::vector<Result*>> sweeps_along(const std::string& axis, std::span<Result> rows) {
  std::map<std::string, std::vector<Result*>> by_id;
  for (Result& row : rows) {
    if (row.value && row.status == Status::passed && row.params.has(axis))
      by_id[row.id.substr(0, row.id.rfind("/" + axis + "="))].push_back(&row);
  }
  std::vector<std::vector<Result*>> sweeps;
  sweeps.reserve(by_id.size());
  for (auto& [id, sweep] : by_id) sweeps.push_back(std::move(sweep));
  return sweeps;
}

ExitCode more_severe(ExitCode a, ExitCode b) {
  using enum ExitCode;
  constexpr std::array kGravestFirst{wrong_result, too_slow,     bad_input,
                                     nothing_ran,  inconclusive, ok};
  return *std::ranges::find_first_of(kGravestFirst, std::array{a, b});
}

ExitCode exit_code(std::span<const Result> results) {
  const auto any = [&](Status status) {
    return std::ranges::find(results, status, &Result::status) != results.end();
  };
  if (any(Status::failed) || any(Status::error)) return ExitCode::wrong_result;
  if (any(Status::suspect) || any(Status::unchecked)) return ExitCode::inconclusive;
  return any(Status::passed) || any(Status::planned) ? ExitCode::ok : ExitCode::nothing_ran;
}

}  // namespace gpubench

#include "tools/cli/program.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <chrono>
#include <filesystem>
#include <set>

#include "common/base/errors.hpp"
#include "common/base/host_memory.hpp"
#include "reports/formats/csv.hpp"
#include "reports/formats/json.hpp"
#include "reports/gates/compare.hpp"
#include "reports/gates/fleet.hpp"
#include "reports/pages/report_page.hpp"
#include "reports/reference/recordings.hpp"
#include "tools/cli/command_line.hpp"
#include "tools/cli/environment.hpp"
#include "tools/cli/listing.hpp"
#include "tools/cli/run/measure.hpp"
#include "tools/cli/version.hpp"

namespace gpubench {
namespace {

using Command = Request::Command;

Table load_table(const Request& request) {
  Table table = Table::built_in();
  for (const std::string& path : request.arch_tables) table.merge(JsonNode::read(path));
  return table;
}

ExitCode show(const Request& request, const Outputs& outputs) {
  Report saved = load_report(request.files.front());
  const auto is_left_out = [&](const Result& row) { return !request.filter.takes(row.benchmark); };
  if (std::erase_if(saved.results, is_left_out) > 0) {
    if (saved.results.empty())
      throw InputError("--only and --skip leave no row of " + request.files.front());
    // Record the filter in argv, or `compare` would treat the omitted rows as lost.
    std::set<std::string> kept;
    for (const Result& row : saved.results) kept.insert(row.benchmark);
    saved.run.argv.push_back(fmt::format("--only={}", fmt::join(kept, ",")));
  }
  Document document = report_document(saved, recorded_page(saved));
  document.code = ExitCode::ok;
  return outputs.write(document);
}

Document compare_files(const Request& request, const Console& console) {
  try {
    const Report base = load_report(request.files.at(0));
    const Report fresh = load_report(request.files.at(1));
    Document document = with_oom_context(
        "comparing", [&] { return compare(base, fresh, request.compare_threshold); });
    document.csv = [csv = document.csv, run = fresh.run] { return with_host_column(csv(), run); };
    return document;
  } catch (const InputError& error) {
    // The error goes to the output files too, so that an earlier passing verdict is overwritten.
    console.complain(error.what());
    return findings_document({.notes = {error.what()}}, {},
                             {{"gpubench", "compare", TestCase::Verdict::error, error.what()}},
                             ExitCode::bad_input);
  }
}

Document judge_fleet(const Request& request) {
  Fleet fleet(request.fleet, load_table(request).floors());
  std::set<std::filesystem::path> seen;
  for (const std::string& file : request.files) {
    std::error_code unreadable;
    const auto path = std::filesystem::canonical(file, unreadable);
    if (!unreadable && !seen.insert(path).second) continue;
    try {
      const Report report = read_report(JsonNode::read(file));
      fleet.add(file, report);
    } catch (const InputError& error) {
      fleet.add_unreadable(file, error.what());
    }
  }
  return fleet.judge();
}

ExitCode execute(const Request& request, const std::vector<Benchmark>& benchmarks, Backend& backend,
                 const Console& console, std::chrono::milliseconds grace, const RunInfo& run) {
  const Outputs outputs(request, console);
  switch (request.command) {
    case Command::print: console.out << request.text; return ExitCode::ok;
    case Command::show: return show(request, outputs);
    case Command::fleet: return outputs.write(judge_fleet(request));
    case Command::list: return outputs.write(listing(benchmarks, load_table(request)));
    case Command::compare: return outputs.write(compare_files(request, console));
    default:
      return measure(request, {benchmarks, load_table(request), backend, console, grace}, outputs,
                     run);
  }
}

}  // namespace

ExitCode run_program(const std::vector<std::string>& argv, const std::vector<Benchmark>& benchmarks,
                     Backend& backend, const Console& console, std::chrono::milliseconds grace) {
  Report report{.run = start_run(argv, backend.name())};
  const auto refuse = [&](ExitCode code, const std::string& message) {
    console.complain(message);
    report.run.error = message;
    if (asks_for_json_on_stdout(argv)) console.out << to_json(report);
    return code;
  };
  try {
    const std::string version = fmt::format("gpubench {} (commit {}, {} for {})", kVersion, kCommit,
                                            backend.name(), kBuiltArchitectures);
    return execute(parse_command_line(argv, benchmarks, version), benchmarks, backend, console,
                   grace, report.run);
  } catch (const InputError& error) {
    return refuse(ExitCode::bad_input, error.what());
  } catch (const std::bad_alloc&) {
    return refuse(ExitCode::bad_input, kOutOfMemory);
  } catch (const NoGpuError& error) {
    return refuse(ExitCode::nothing_ran, describe(error));
  } catch (const std::exception& error) {
    return refuse(ExitCode::wrong_result, error.what());
  }
}

}  // namespace gpubench

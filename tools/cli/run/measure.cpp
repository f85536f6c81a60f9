#include "tools/cli/run/measure.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "reports/pages/report_page.hpp"
#include "tools/cli/run/progress.hpp"
#include "tools/cli/run/stop_signal.hpp"
#include "tools/cli/run/watchdog.hpp"

namespace gpubench {
namespace {

/// The message names both causes, since a hung GPU looks like a host still building a large input.
constexpr const char* kDidNotStop =
    "it did not stop when the run was interrupted: the GPU may have hung, or a step on the host "
    "was slow";

ExitCode save(const Report& report, bool is_smoke, const Outputs& outputs, const Console& console) {
  const auto first_with = [&](Status status) {
    return std::ranges::find(report.results, status, &Result::status);
  };
  const auto trouble = std::min(first_with(Status::failed), first_with(Status::error));
  if (trouble != report.results.end())
    console.complain(fmt::format("{}: {}", trouble->id, trouble->reason.value_or("")));
  const Document document = report_document(report, report_page(report));
  const bool has_gaps = document.code == ExitCode::nothing_ran || report.run.error ||
                        first_with(Status::error) != report.results.end();
  // An incomplete `smoke` result still replaces the file, so that no stale verdict remains.
  return outputs.write(document, report.run.interrupted || (has_gaps && !is_smoke));
}

}  // namespace

std::string describe(const NoGpuError& error) {
  return fmt::format("no usable GPU: {}", error.what());
}

ExitCode measure(const Request& request, const Session& session, const Outputs& outputs,
                 const RunInfo& run) {
  const StopSignal stop_signal;
  const auto start = std::chrono::steady_clock::now();
  const bool is_smoke = request.command == Request::Command::smoke;
  const auto finish = [&](Report& report) {
    conclude(request, report);
    report.run.interrupted = StopSignal::received() != 0;
    report.run.seconds =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    return save(report, is_smoke, outputs, session.console);
  };

  LiveReport live({.run = run});
  std::optional<std::string> error;
  ExitCode code = ExitCode::ok;
  try {
    const std::jthread watchdog = start_watchdog(session.grace, [&] {
      auto [report, running] = live.snapshot(kDidNotStop);
      Progress::wipe(session.console);
      session.console.complain(fmt::format("{}: {}", running.value_or("set-up"), kDidNotStop));
      finish(report);
    });
    run_gpu_command(request, session, live);
  } catch (const NoGpuError& no_gpu) {
    if (!is_smoke) throw;
    error = describe(no_gpu);
  } catch (const EndedEarly& ended) {
    error = ended.what();
    code = ExitCode::bad_input;
  }

  auto [report, running] = live.snapshot(error.value_or(""));
  if (error) {
    report.run.error = running ? *running + ": " + *error : *error;
    session.console.complain(*report.run.error);
  }
  return more_severe(code, finish(report));
}

}  // namespace gpubench

#include "tools/python/core/meter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>

#include "common/base/errors.hpp"
#include "common/gpu/poison.hpp"
#include "common/measure/runner.hpp"
#include "tools/cli/environment.hpp"
#include "tools/cli/run/session.hpp"

namespace gpubench::python {
namespace {

/// Holds a flag for the length of a scope.
class OnlyUser {
 public:
  explicit OnlyUser(std::atomic_flag& flag) : flag_(flag) {
    if (flag_.test_and_set())
      throw InputError("a measurement is already running, and two would disturb each other");
  }
  ~OnlyUser() { flag_.clear(); }
  OnlyUser(const OnlyUser&) = delete;
  OnlyUser& operator=(const OnlyUser&) = delete;

 private:
  std::atomic_flag& flag_;
};

PlannedCase identify(const Callable& callable) {
  constexpr int kMostParams = 32;
  const std::string& name = callable.name;
  if (name.empty() || name.find('/') != std::string::npos || name == kDeviceRows)
    throw InputError(fmt::format("a row cannot be named '{}'", name));
  if (callable.params.has("cache")) throw InputError("'cache' is an option, and not a parameter");
  if (std::distance(callable.params.begin(), callable.params.end()) > kMostParams)
    throw InputError(fmt::format("a row takes {} params at most", kMostParams));
  const double max_time = callable.settings.max_seconds;
  if (std::isnan(max_time) || max_time <= 0 || max_time > 3600)
    throw InputError("max_time must be above 0, and 3600 seconds at most");
  PlannedCase planned{.id = name, .benchmark = name, .params = callable.params};
  if (callable.work.flops && !planned.params.has("type"))
    planned.params.set("type", name_of(callable.work.type));
  planned.params.set("cache", name_of(callable.work.cache));
  for (const auto& [key, value] : planned.params)
    planned.id += fmt::format("/{}={}", key, to_text(value));
  return planned;
}

Outcome run_callable(Harness& harness, const Callable& callable,
                     std::span<const WordLayout> outputs) {
  const Call call = [&](StreamRef /*stream*/) { callable.call(); };
  const Untimed untimed{.reset = callable.setup, .poison = [&] { gpu::poison(outputs); }};
  Outcome outcome(harness.measure_calls(call, callable.work.cache, untimed),
                  {"each call runs a kernel or a copy on the GPU", 1});
  if (!outcome.timing.seconds) return outcome;

  for (const std::string& kernel : outcome.timing.calls.value().untimed_kernels) {
    if (!callable.setup && kernel.find("gpubench::") == std::string::npos && kernel != "memset")
      outcome.doubt = "another thread ran this between the calls, untimed: " + kernel;
  }

  // The caller's check comes first, so that it sees what a timed call wrote.
  const std::optional<Verdict> verdict =
      callable.check ? std::optional(callable.check()) : std::nullopt;
  const auto call_again = [&] { harness.call_untimed(call, callable.setup); };
  if (!outputs.empty()) outcome.check = gpu::check_written(outputs, call_again);
  if (!outcome.check.passed()) return outcome;
  if (!verdict) {
    outcome.unchecked = "no check was given";
    return outcome;
  }
  const Check own{"the caller's check", 1, verdict->kind == Verdict::Kind::failed ? 1 : 0};
  outcome.check = own.passed() ? outcome.check + own : own;
  if (!verdict->message.empty()) outcome.check.method += ": " + verdict->message;

  // A check that forgot its `return` is silent too, so a silent one must show that it can fail.
  if (verdict->kind == Verdict::Kind::silent) {
    gpu::poison_alone(outputs);
    if (outputs.empty() || callable.check().kind != Verdict::Kind::failed) {
      outcome.unchecked =
          "check returned None, and was not seen to fail on poisoned outputs: let it return True";
    }
    call_again();
  }
  return outcome;
}

}  // namespace

int Meter::choose_device(const Callable& callable, std::span<const WordLayout> outputs) {
  const int count = backend_->device_count();
  std::optional<int> index = callable.device;
  if (index && (*index < 0 || *index >= count))
    throw InputError(fmt::format("there is no device {}; the last is {}", *index, count - 1));
  for (const WordLayout& output : outputs) {
    const int own = gpu::device_of(output.first);
    if (index.value_or(own) != own)
      throw InputError(fmt::format("an output is on device {}, and not on {}", own, *index));
    index = own;
  }
  return index ? *index : gpu::selected_device();
}

Meter::Gpu& Meter::open(int index) {
  if (!gpus_.contains(index)) {
    const Device device = describe_gpu(table_, *backend_, index);
    gpus_.emplace(index, Gpu{device, ClockKeeper(device)});
  }
  return gpus_.at(index);
}

Device Meter::describe(const std::optional<std::string>& card) {
  if (card) return table_.describe_card(*card);
  const OnlyUser only(is_busy_);
  return open(choose_device({}, {})).device;
}

Row Meter::measure(const Callable& callable) {
  const OnlyUser only(is_busy_);
  const auto start = std::chrono::steady_clock::now();
  PlannedCase planned = identify(callable);
  require_valid(callable.work);
  std::vector<WordLayout> outputs(callable.outputs.begin(), callable.outputs.end());
  std::erase_if(outputs, [](const WordLayout& output) { return output.words == 0; });
  Work work = callable.work;
  for (const WordLayout& output : outputs)
    work.written_bytes = work.written_bytes.value_or(0) + static_cast<double>(output.bytes());

  Row row{.run = start_run({kCommand}, backend_->name())};
  const int index = choose_device(callable, outputs);
  gpu::on_device(index, [&] {
    Gpu& gpu = open(index);
    planned.body = case_of(gpu.device, work);
    planned.body.run = [&](Harness& harness) { return run_callable(harness, callable, outputs); };
    row.device = record_of(gpu.device);
    row.result =
        run_cases(gpu.device, {&planned, 1}, *backend_, callable.settings, {}, gpu.clock).front();
  });
  if (row.result.status == Status::error || row.result.status == Status::skipped)
    throw CannotRun(row.result.reason.value_or(""));
  row.run.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return row;
}

}  // namespace gpubench::python

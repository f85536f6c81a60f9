#include "common/measure/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "common/base/errors.hpp"
#include "common/base/text.hpp"
#include "common/measure/row_ids.hpp"

namespace gpubench {

namespace {

[[noreturn]] void refuse_count() {
  throw InputError(fmt::format("these values combine to over {} cases", kMaxCases));
}

Notation notation_of(Axis::Kind kind) {
  switch (kind) {
    case Axis::Kind::count: return Notation::count;
    case Axis::Kind::bytes: return Notation::bytes;
    case Axis::Kind::path: return Notation::path;
    default: return Notation::plain;
  }
}

/// Completes the benchmark's description with defaults derived from its axes and cases.
Description describe(const Benchmark& benchmark, std::span<const PlannedCase> cases) {
  Description description = benchmark.description;
  description.name = benchmark.name;
  for (const Axis& axis : benchmark.axes) {
    if (const Notation notation = notation_of(axis.kind); notation != Notation::plain)
      description.params.push_back({axis.name, axis.name, notation});
  }
  for (const PlannedCase& each : cases) add_unit(description, each.body.unit);
  if (std::optional<Plot>& plot = description.plot) {
    if (plot->title.empty()) plot->title = benchmark.summary;
    if (plot->x.empty()) choose_plot_axes(benchmark.axes, *plot);
  }
  return description;
}

}  // namespace

void choose_plot_axes(const std::vector<Axis>& axes, Plot& plot) {
  using enum Axis::Kind;
  plot.x_scale = Plot::Scale::categories;
  for (const Axis& axis : axes) {
    const bool is_numeric = axis.kind == index || axis.kind == count || axis.kind == bytes;
    if (!is_numeric && plot.x_scale != Plot::Scale::categories) continue;
    plot.x = {axis.name};
    if (is_numeric) plot.x_scale = axis.kind == index ? Plot::Scale::linear : Plot::Scale::log;
  }
  if (!plot.curves.empty()) return;
  for (const Axis& axis : axes) {
    if (axis.name != plot.x.front() && std::ranges::count(plot.panels, axis.name) == 0)
      plot.curves.push_back(axis.name);
  }
}

Selection::Selection(Benchmark benchmark, const AxisTexts& given)
    : benchmark_(std::move(benchmark)) {
  const auto is_given = [&](const std::string& name) {
    return given.contains(name) && !given.at(name).empty();
  };
  std::int64_t cases = 1;
  for (const Axis& axis : benchmark_.axes) {
    std::vector<std::string> rivals;
    for (const Axis& other : benchmark_.axes) {
      if (is_given(other.name) && (other.name == axis.name || other.replaces == axis.name))
        rivals.push_back(other.name);
    }
    if (rivals.size() > 1)
      throw InputError(fmt::format("give --{} or --{}, not both", rivals[0], rivals[1]));
    if (!rivals.empty() && rivals.front() != axis.name) continue;
    if (is_given(axis.name)) {
      chosen_.push_back({axis, parse_values(axis, given.at(axis.name)), true});
    } else if (axis.automatic || axis.sweep) {
      chosen_.push_back({axis, {}});
    } else if (!axis.is_optional()) {
      chosen_.push_back(
          {axis, axis.defaults.empty() ? axis.choices : parse_values(axis, {axis.defaults})});
    } else {
      continue;
    }
    cases *= std::max<std::int64_t>(std::ssize(chosen_.back().values), 1);
    if (cases > kMaxCases) refuse_count();
  }
  for (Chosen& flag : chosen_) {
    for (const Chosen& gathered : chosen_) {
      if (gathered.axis.name != flag.axis.gathers) continue;
      std::vector<std::string> texts;
      std::ranges::transform(gathered.values, std::back_inserter(texts), to_text);
      flag.values = {join(texts, ",")};
    }
  }
}

std::vector<std::string> Selection::files() const {
  std::vector<std::string> paths;
  for (const Chosen& chosen : chosen_) {
    if (chosen.was_given && chosen.axis.kind == Axis::Kind::path)
      std::ranges::transform(chosen.values, std::back_inserter(paths), to_text);
  }
  return paths;
}

std::vector<PlannedCase> Selection::plan(const Device& device) const {
  std::vector<PlannedCase> cases{{.id = benchmark_.name, .benchmark = benchmark_.name}};
  for (const auto& [axis, values, was_given] : chosen_) {
    std::vector<PlannedCase> extended;
    for (const PlannedCase& stem : cases) {
      if (axis.applies && !axis.applies(stem.params)) {
        extended.push_back(stem);
      } else if (values.empty() && axis.automatic) {
        extended.emplace_back(stem).params.set(axis.name, axis.automatic(device));
      } else {
        for (const Value& value : values.empty() ? axis.sweep(device, stem.params) : values) {
          PlannedCase& next = extended.emplace_back(stem);
          next.id += fmt::format("/{}={}", axis.name, to_text(value));
          next.params.set(axis.name, value);
        }
      }
    }
    cases = std::move(extended);
    if (std::ssize(cases) > kMaxCases) refuse_count();
    const auto uses_axis = [&name = axis.name](const PlannedCase& each) {
      return each.params.has(name);
    };
    if (was_given && std::ranges::none_of(cases, uses_axis)) {
      throw InputError(fmt::format("--{} does not apply to {}", axis.name, cases.front().id));
    }
  }
  for (const Chosen& chosen : chosen_) {
    if (chosen.axis.kind == Axis::Kind::path) shorten_paths_in_ids(chosen.axis.name, cases);
  }
  for (PlannedCase& each : cases) each.body = benchmark_.plan(device, each.params);
  const auto description = std::make_shared<const Description>(describe(benchmark_, cases));
  for (PlannedCase& each : cases) each.description = description;
  return cases;
}

}  // namespace gpubench

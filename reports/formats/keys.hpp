// The keys of a result file, written once for the JSON writer, the JSON reader and the CSV writer.
// `for_each_key(record, visit)` calls `visit(key, member)`; the record may be const or not.
#pragma once

#include <concepts>
#include <optional>
#include <type_traits>
#include <vector>

#include "reports/report.hpp"

namespace gpubench {

inline constexpr std::int64_t kSchemaVersion = 1;

template <class T, class Record>
concept Is = std::same_as<std::remove_const_t<T>, Record>;

template <class T>
concept Optional = Is<T, std::optional<typename T::value_type>>;

template <class T>
concept Vector = Is<T, std::vector<typename T::value_type>>;

void for_each_key(Is<RunInfo> auto& run, auto visit) {
  visit("version", run.version);
  visit("commit", run.commit);
  visit("argv", run.argv);
  visit("started", run.started);
  visit("seconds", run.seconds);
  visit("host", run.host);
  visit("backend", run.backend);
  visit("seed", run.seed);
  visit("planned_for", run.planned_for);
  visit("interrupted", run.interrupted);
  visit("error", run.error);
}

void for_each_key(Is<Health> auto& health, auto visit) {
  visit("verdict", health.verdict);
  visit("floors", health.floors);
  visit("causes", health.causes);
}

void for_each_key(Is<DeviceRecord> auto& device, auto visit) {
  visit("index", device.index);
  visit("name", device.name);
  visit("arch", device.arch);
  visit("card", device.card);
  visit("properties", device.properties);
  visit("health", device.health);
}

void for_each_key(Is<Peak> auto& peak, auto visit) {
  visit("value", peak.value);
  visit("rated", peak.rated);
  visit("basis", peak.basis);
  visit("standing", peak.standing);
  visit("source", peak.source);
  visit("formula", peak.formula);
  visit("reason", peak.reason);
}

void for_each_key(Is<Stats> auto& stats, auto visit) {
  visit("median", stats.median);
  visit("min", stats.min);
  visit("max", stats.max);
  visit("spread", stats.spread);
  visit("count", stats.count);
  visit("sample_seconds", stats.sample_seconds);
  visit("throttled", stats.throttled);
  visit("throttle_reasons", stats.throttle_reasons);
}

void for_each_key(Is<Mismatch> auto& mismatch, auto visit) {
  visit("index", mismatch.index);
  visit("expected", mismatch.expected);
  visit("actual", mismatch.actual);
}

void for_each_key(Is<Check> auto& check, auto visit) {
  visit("method", check.method);
  visit("values", check.values);
  visit("mismatches", check.mismatches);
  visit("first_mismatch", check.first_mismatch);
}

void for_each_key(Is<KernelTime> auto& kernel, auto visit) {
  visit("name", kernel.name);
  visit("launches", kernel.launches);
  visit("seconds", kernel.seconds);
  visit("share", kernel.share);
}

void for_each_key(Is<Result> auto& result, auto visit) {
  visit("id", result.id);
  visit("device", result.device);
  visit("benchmark", result.benchmark);
  visit("params", result.params);
  visit("status", result.status);
  visit("reason", result.reason);
  visit("value", result.value);
  visit("unit", result.unit);
  visit("peak", result.peak);
  visit("fraction_of_peak", result.fraction_of_peak);
  visit("clock_hz", result.clock_hz);
  visit("work_per_sample", result.work_per_sample);
  visit("variability", result.variability);
  visit("limited_by", result.limited_by);
  visit("stats", result.stats);
  visit("check", result.check);
  visit("metrics", result.metrics);
  visit("warnings", result.warnings);
  visit("kernels", result.kernels);
}

void for_each_key(Is<Quantity> auto& quantity, auto visit) {
  visit("name", quantity.name);
  visit("label", quantity.label);
  visit("notation", quantity.notation);
  visit("bar", quantity.bar);
}

void for_each_key(Is<Note> auto& note, auto visit) {
  visit("text", note.text);
  visit("kind", note.kind);
  visit("unless", note.unless);
}

void for_each_key(Is<Headline> auto& headline, auto visit) {
  visit("label", headline.label);
  visit("rows", headline.rows);
  visit("metrics", headline.metrics);
  visit("only_plotted", headline.only_plotted);
}

void for_each_key(Is<SmokeRow> auto& smoke, auto visit) {
  visit("row", smoke.row);
  visit("part", smoke.part);
}

void for_each_key(Is<Plot> auto& plot, auto visit) {
  visit("title", plot.title);
  visit("x", plot.x);
  visit("x_label", plot.x_label);
  visit("x_scale", plot.x_scale);
  visit("y", plot.y);
  visit("y_scale", plot.y_scale);
  visit("panels", plot.panels);
  visit("curves", plot.curves);
  visit("guide", plot.guide);
  visit("model", plot.model);
  visit("point_label", plot.point_label);
}

void for_each_key(Is<Description> auto& description, auto visit) {
  visit("name", description.name);
  visit("units", description.units);
  visit("params", description.params);
  visit("metrics", description.metrics);
  visit("notes", description.notes);
  visit("headlines", description.headlines);
  visit("smoke", description.smoke);
  visit("plot", description.plot);
}

void for_each_key(Is<Report> auto& report, auto visit) {
  visit("run", report.run);
  visit("devices", report.devices);
  visit("results", report.results);
}

template <class T>
concept Record = requires(T& record) { for_each_key(record, [](const char*, auto&) {}); };

}  // namespace gpubench

#include "reports/pages/report_page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "common/base/text.hpp"
#include "reports/pages/detail_sections.hpp"
#include "reports/pages/labels.hpp"
#include "reports/pages/result_section.hpp"
#include "reports/pages/summary.hpp"

namespace gpubench {
namespace {

Section device_heading(const DeviceRecord& device, bool planned) {
  const std::string origin = planned ? "from the table" : fmt::format("device {}", device.index);
  return {.title = fmt::format("{} ({}, {})", device.name, device.arch, origin)};
}

std::vector<std::string> device_summary(const DeviceRecord& device) {
  const Fields& properties = device.properties;
  const auto text = [&](std::string_view key) {
    return show(properties[key], property_quantity(key));
  };
  std::string chip =
      fmt::format("{} {}s at {}, {} cache, {}", text("sms"), sm_name(device.arch), text("clock_hz"),
                  text("last_level_cache_bytes"), text("memory_bytes"));
  if (const auto* ecc = std::get_if<bool>(&properties["ecc"]))
    chip += *ecc ? ", ECC on" : ", ECC off";
  if (as_number(properties["pcie_lanes"]))
    chip += fmt::format(", PCIe {} x{}", text("pcie_generation"), text("pcie_lanes"));
  if (as_number(properties["pcie_max_lanes"]))
    chip += fmt::format(" (maximum {} x{})", text("pcie_max_generation"), text("pcie_max_lanes"));
  return {chip, fmt::format("memory clock {}, data rate {}, bus {}", text("memory_clock_hz"),
                            text("memory_data_rate"), text("memory_bus_bits"))};
}

Section property_section(const Fields& properties) {
  Section section{.columns = {{"property"}, {"value"}}};
  for (const Quantity& quantity : property_quantities()) {
    if (properties[quantity.name] == Value()) continue;
    section.add_row({{quantity.label}, {show(properties[quantity.name], quantity)}});
  }
  return section;
}

Section health_section(const Health& health, std::span<const Result> rows) {
  Section section{
      .title = "smoke: " + name_of(health.verdict),
      .columns = {{"row"}, {"measured", true}, {""}, {"share", true}, {"floor", true}, {"check"}},
      .notes = health.causes};
  for (const Result& row : rows) {
    const Quantity unit = unit_of(row);
    const auto floor = as_number(row.metrics["floor"]);
    const bool is_slow = row.metrics["meets_floor"] == Value(false);
    section.add_row({{short_name(row)},
                     {show(or_null(row.value), unit)},
                     {unit.label},
                     {.text = row.fraction_of_peak ? format_percent(*row.fraction_of_peak) : "-",
                      .bar = row.fraction_of_peak},
                     {floor ? format_percent(*floor) : "-"},
                     {is_slow ? "slow" : name_of(row.status),
                      is_slow || row.status != Status::passed ? Tone::bad : Tone::good}});
    const auto clock_floor = as_number(row.metrics["clock_floor_hz"]);
    if (clock_floor && row.clock_hz) {
      section.notes.push_back(fmt::format("clock: {:.0f} MHz under load, with a floor of {:.0f}",
                                          *row.clock_hz / 1e6, *clock_floor / 1e6));
    }
    if (row.metrics.has("rate_floor")) {
      section.notes.push_back(fmt::format("{}: with a floor of {} {}", short_name(row),
                                          show(row.metrics["rate_floor"], unit), unit.label));
    }
  }
  if (rows.empty()) return section;
  section.notes.emplace_back(
      health.floors == "wide"
          ? "This card has no recorded run, so its floors are wide and catch only a large loss."
          : "The floors follow a recorded run on this card.");
  return section;
}

bool share_a_table(const Result& a, const Result& b) {
  return a.benchmark == b.benchmark && a.unit == b.unit &&
         std::ranges::equal(a.params, b.params, {}, &Fields::Entry::first, &Fields::Entry::first);
}

}  // namespace

Page result_tables(std::span<const Result> rows) {
  Page page;
  for (auto first = rows.begin(); first != rows.end();) {
    const auto end = std::find_if_not(
        first, rows.end(), [&](const Result& row) { return share_a_table(*first, row); });
    page.push_back(result_section({first, end}));
    if (first != rows.begin() && std::prev(first)->benchmark == first->benchmark &&
        page.back().title.find('(') == std::string::npos)
      page.back().title.clear();
    if (const auto counters = counter_section({first, end})) page.push_back(*counters);
    for (const Result& row : std::span(first, end)) {
      if (const auto figures = per_sm_section(row)) page.push_back(*figures);
      if (const auto kernels = kernel_section(row)) page.push_back(*kernels);
      if (const auto drawing = bank_section(row)) page.push_back(*drawing);
    }
    first = end;
  }
  return page;
}

Page report_page(const Report& report) {
  std::map<std::int64_t, std::vector<Result>> rows_by_device;
  for (const Result& row : report.results) rows_by_device[row.device].push_back(row);

  Page page;
  for (const DeviceRecord& device : report.devices) {
    const std::vector<Result>& rows = rows_by_device[device.index];
    page.push_back(device_heading(device, report.run.planned_for.has_value()));
    if (!rows.empty() && rows.front().benchmark == kDeviceRows) {
      page.push_back(property_section(device.properties));
    } else {
      page.back().notes = device_summary(device);
    }
    if (device.health) {
      page.push_back(health_section(*device.health, rows));
      continue;
    }
    std::ranges::move(result_tables(rows), std::back_inserter(page));
    if (!rows.empty() && rows.front().benchmark != rows.back().benchmark && !report.run.planned_for)
      page.push_back(summary_section(rows));
  }
  if (report.run.interrupted) page.push_back({.title = "The run was interrupted."});
  if (report.run.error) {
    const char* const outcome = report.results.empty() ? "Nothing ran: " : "The run ended early: ";
    page.push_back({.title = outcome + *report.run.error});
  }
  return page;
}

Page recorded_page(const Report& report) {
  const RunInfo& run = report.run;
  Page page = report_page(report);
  if (run.planned_for) return page;
  page.insert(page.begin(), {.title = fmt::format(
                                 "RECORDED on {}{} by gpubench {}. Nothing was measured just now.",
                                 run.started.substr(0, run.started.find('T')),
                                 run.host ? " on " + *run.host : "", run.version)});
  return page;
}

}  // namespace gpubench

#include "reports/gates/row_pairs.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "common/base/text.hpp"

namespace gpubench {
namespace {

using Names = std::set<std::string>;

/// The part of a run's command line that chooses its rows.
struct RowSelection {
  explicit RowSelection(const std::vector<std::string>& argv) {
    constexpr std::array kChoosingNoRows{"json",   "csv",      "markdown",  "junit",
                                         "seed",   "max-time", "energy",    "counters",
                                         "device", "profile",  "arch-table"};
    std::string option;
    for (std::size_t i = 1; i < argv.size(); ++i) {
      std::string word = lowercase(argv[i]);
      if (word.starts_with("--")) {
        const std::size_t equals = word.find('=');
        option = word.substr(2, equals - 2);
        word = equals == std::string::npos ? "" : word.substr(equals + 1);
        // The last --only wins, because `show` appends one that lists the benchmarks that it kept.
        if (option == "only") only.clear();
      }
      if (option.empty()) name = word;
      if (option.empty() || std::ranges::count(kChoosingNoRows, option) > 0) continue;
      Names& values = values_of(option);
      // Input files are compared by name without their folder, as in a row's id.
      for (const std::string_view value : split(word, ','))
        if (!value.empty()) values.emplace(trim(value.substr(value.rfind('/') + 1)));
    }
  }

  Names& values_of(const std::string& option) {
    if (option == "only") return only;
    return option == "skip" ? skip : axes[option];
  }

  std::string name;
  Names only;
  Names skip;
  std::map<std::string, Names> axes;
};

/// Whether the command `fresh` requested the same rows of `benchmark` as `base` did. `present`
/// names the benchmarks that have rows in the new run.
bool requests_same_rows(const RowSelection& base, const RowSelection& fresh, const Names& present,
                        const std::string& benchmark) {
  const bool narrows_to_smoke = fresh.name == "smoke" && base.name != "smoke";
  if (base.axes != fresh.axes || narrows_to_smoke || fresh.skip.contains(benchmark)) return false;
  if (!fresh.only.empty()) return fresh.only.contains(benchmark);
  return present.contains(benchmark) || (base.name == fresh.name && base.only.empty());
}

}  // namespace

const DeviceRecord* counterpart(const Report& base, const DeviceRecord& device) {
  if (base.devices.size() == 1) return base.devices.data();
  auto found = std::ranges::find(base.devices, device.index, &DeviceRecord::index);
  if (found == base.devices.end())
    found = std::ranges::find(base.devices, device.name, &DeviceRecord::name);
  return found == base.devices.end() ? nullptr : &*found;
}

std::vector<RowPair> pair_rows(const Report& base, const Report& fresh) {
  std::map<std::int64_t, std::map<std::string, const Result*>> base_rows;
  std::map<std::int64_t, std::vector<const Result*>> fresh_rows;
  Names present;
  for (const Result& row : base.results) base_rows[row.device][row.id] = &row;
  for (const Result& row : fresh.results) {
    fresh_rows[row.device].push_back(&row);
    present.insert(row.benchmark);
  }
  const RowSelection base_command(base.run.argv);
  const RowSelection fresh_command(fresh.run.argv);

  std::vector<RowPair> pairs;
  std::set<std::int64_t> matched_devices;
  for (const DeviceRecord& device : fresh.devices) {
    std::map<std::string, const Result*> unmatched;
    if (const DeviceRecord* other = counterpart(base, device)) {
      unmatched = base_rows[other->index];
      if (base.devices.size() == 1 || other->index == device.index)
        matched_devices.insert(other->index);
    }
    for (const Result* row : fresh_rows[device.index]) {
      const auto match = unmatched.extract(row->id);
      pairs.push_back({device.index, match ? match.mapped() : nullptr, row});
    }
    for (const auto& [id, row] : unmatched) {
      // A baseline from another GPU may have a peer copy to this GPU, which this GPU cannot run.
      const bool can_have_it = row->params["peer"] != Value(device.index);
      pairs.push_back({device.index, row, nullptr,
                       can_have_it && requests_same_rows(base_command, fresh_command, present,
                                                         row->benchmark)});
    }
  }
  for (const Result& row : base.results) {
    if (!matched_devices.contains(row.device)) pairs.push_back({row.device, &row, nullptr});
  }
  return pairs;
}

}  // namespace gpubench

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "common/base/host_memory.hpp"
#include "common/measure/row_ids.hpp"
#include "reports/formats/json.hpp"
#include "reports/formats/keys.hpp"
#include "reports/formats/migration.hpp"

namespace gpubench {
namespace {

using Type = JsonNode::Type;

/// The largest integer that every JSON reader represents exactly.
constexpr std::int64_t kLargestInteger = std::int64_t{1} << 53;

/// Each parameter and metric is a CSV column of every row, so their number is bounded.
constexpr std::size_t kMostFieldNames = 256;

/// The most entries allowed in each list of a benchmark's description.
constexpr std::size_t kMostDescribed = 256;

using Descriptions = std::map<std::string, std::shared_ptr<const Description>>;

template <class T>
T decode(const JsonNode& node);

Value decode_value(const JsonNode& node) {
  switch (node.type()) {
    case Type::null: return {};
    case Type::boolean: return node.boolean();
    case Type::integer: return decode<std::int64_t>(node);
    case Type::real: return node.number();
    case Type::array: {
      const auto is_real = [](const JsonNode& element) { return element.type() == Type::real; };
      if (std::ranges::any_of(node.elements(), is_real)) return decode<Reals>(node);
      return decode<Integers>(node);
    }
    default: return node.text();
  }
}

template <class T>
T decode(const JsonNode& node) {
  T value{};
  if constexpr (Record<T>) {
    for_each_key(value, [&]<class Member>(const char* key, Member& member) {
      if (!Optional<Member> || node.find(key)) member = decode<Member>(node.at(key));
    });
  } else if constexpr (Is<T, Fields>) {
    for (const auto& [key, member] : node.members()) value.set(key, decode_value(member));
  } else if constexpr (Vector<T>) {
    for (const JsonNode& element : node.elements()) {
      value.push_back(decode<typename T::value_type>(element));
    }
  } else if constexpr (Optional<T>) {
    if (node.type() != Type::null) value = decode<typename T::value_type>(node);
  } else if constexpr (NamedEnum<T>) {
    value = node.choice<T>();
  } else if constexpr (Is<T, bool>) {
    value = node.boolean();
  } else if constexpr (Is<T, std::int64_t>) {
    value = node.integer(-kLargestInteger, kLargestInteger);
  } else if constexpr (Is<T, double>) {
    value = node.number();
  } else {
    value = node.text();
  }
  return value;
}

/// Tools that sort a file's keys lose the order of the axes, but the id still has it.
Fields params_in_axis_order(const Result& result) {
  std::vector<Fields::Entry> params(result.params.begin(), result.params.end());
  std::ranges::stable_sort(params, {}, [&](const Fields::Entry& param) {
    return result.id.find("/" + param.first + "=");
  });
  Fields ordered;
  for (const auto& [name, value] : params) ordered.set(name, value);
  return ordered;
}

void check_rows(const JsonNode& results, const Report& report) {
  std::set<std::int64_t> devices;
  for (const DeviceRecord& device : report.devices) {
    if (!devices.insert(device.index).second) {
      results.fail(fmt::format("device {} is listed twice in 'devices'", device.index));
    }
  }
  std::set<std::string> names;
  for (const Result& result : report.results) {
    if (!devices.contains(result.device)) {
      results.fail(
          fmt::format("{} is on device {}, which 'devices' lacks", result.id, result.device));
    }
    for (const auto& field : result.params) names.insert(field.first);
    for (const auto& field : result.metrics) names.insert(field.first);
  }
  if (names.size() > kMostFieldNames) {
    results.fail(fmt::format("over {} different parameters and metrics", kMostFieldNames));
  }
}

Descriptions read_descriptions(const JsonNode& list) {
  Descriptions descriptions;
  for (const JsonNode& entry : list.elements()) {
    const auto each = std::make_shared<const Description>(decode<Description>(entry));
    if (std::max({each->units.size(), each->params.size(), each->metrics.size(), each->notes.size(),
                  each->headlines.size(), each->smoke.size()}) > kMostDescribed)
      entry.fail(fmt::format("a list has over {} entries", kMostDescribed));
    descriptions[each->name] = each;
  }
  return descriptions;
}

void attach_descriptions(const JsonNode& file, std::vector<Result>& rows) {
  static const Descriptions kOfFirstRelease = read_descriptions(first_release().at("benchmarks"));
  const auto list = file.find("benchmarks");
  const Descriptions descriptions = list ? read_descriptions(*list) : kOfFirstRelease;
  for (Result& row : rows) {
    if (descriptions.contains(row.benchmark)) row.description = descriptions.at(row.benchmark);
  }
  // Version 0.1.0 also put whole paths in its ids.
  for (const auto& [name, description] : kOfFirstRelease) {
    for (const Quantity& param : description->params) {
      if (param.notation == Notation::path) shorten_paths_in_ids(param.name, rows);
    }
  }
}

}  // namespace

Report read_report(const JsonNode& file) {
  if (file.type() != Type::object || !file.find("schema_version")) {
    file.fail("not a gpubench result: it has no schema_version");
  }
  const std::int64_t version = file.at("schema_version").integer(1, kLargestInteger);
  if (version > kSchemaVersion) {
    file.fail(fmt::format("schema {} needs a newer gpubench; this one reads up to {}", version,
                          kSchemaVersion));
  }
  return with_oom_context("reading " + file.file(), [&] {
    auto report = decode<Report>(file);
    check_rows(file.at("results"), report);
    attach_descriptions(file, report.results);
    for (Result& result : report.results) {
      result.params = params_in_axis_order(result);
      add_limited_by(result);
    }
    return report;
  });
}

}  // namespace gpubench

#include "common/measure/axis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "common/base/errors.hpp"
#include "common/base/quantities.hpp"
#include "common/base/text.hpp"

namespace gpubench {
namespace {

using Kind = Axis::Kind;

std::vector<std::string> choice_names(const Axis& axis) {
  std::vector<std::string> names;
  std::ranges::transform(axis.choices, std::back_inserter(names), to_text);
  return names;
}

/// Parses one number. For a choice axis, returns the index of the choice.
std::int64_t parse_item(const Axis& axis, std::string_view text) {
  if (text.empty()) throw InputError("a value is missing");
  if (axis.kind == Kind::choice) {
    const auto names = choice_names(axis);
    const auto found = std::ranges::find(names, lowercase(text));
    if (found == names.end()) throw InputError(unknown_name("value", text, names));
    return found - names.begin();
  }
  auto* parse = axis.kind == Kind::count ? parse_count : parse_integer;
  if (axis.kind == Kind::bytes) parse = parse_bytes;
  const std::int64_t number = parse(text);
  const bool is_amount = axis.kind == Kind::count || axis.kind == Kind::bytes;
  const std::int64_t least = axis.least.value_or(is_amount ? 1 : 0);
  if (number < least || number > axis.most) {
    throw InputError(fmt::format("{} is outside the range {} to {}", text, least, axis.most));
  }
  return number;
}

Integers parse_list(const Axis& axis, std::string_view text) {
  const bool doubles = axis.kind == Kind::count || axis.kind == Kind::bytes;
  Integers items;
  for (const std::string_view part : split(text, ',')) {
    if (doubles && !items.empty() && part.size() == 3 && part.starts_with('0'))
      throw InputError(fmt::format("a comma separates values; write {} without it", text));
    const auto dots = part.find("..");
    const std::int64_t first = parse_item(axis, trim(part.substr(0, dots)));
    const std::int64_t last =
        dots == std::string_view::npos ? first : parse_item(axis, trim(part.substr(dots + 2)));
    if (last < first) throw InputError(fmt::format("the range {} runs backwards", trim(part)));
    for (auto item = first; item < last; item += doubles ? std::max<std::int64_t>(item, 1) : 1) {
      items.push_back(item);
      if (std::ssize(items) > kMaxCases) throw InputError(fmt::format("over {} values", kMaxCases));
    }
    items.push_back(last);
  }
  return items;
}

}  // namespace

Axis width_axis(std::string defaults) {
  return {.name = "width",
          .help = "Bits in each access",
          .choices = {kAccessWidths.begin(), kAccessWidths.end()},
          .defaults = std::move(defaults)};
}

Axis shared_width_axis(std::string defaults) {
  Axis axis = width_axis(std::move(defaults));
  axis.choices.insert(axis.choices.begin(), {8, 16});
  return axis;
}

std::vector<Value> half_octaves(std::int64_t least, std::int64_t most) {
  std::vector<Value> sizes;
  for (std::int64_t power = 2; power <= most; power *= 2) {
    for (const std::int64_t size : {power, power + power / 2}) {
      if (size >= least && size <= most) sizes.emplace_back(size);
    }
  }
  return sizes;
}

std::string describe_values(const Axis& axis) {
  switch (axis.kind) {
    case Kind::choice: return join(choice_names(axis), ",");
    case Kind::bytes: return "SIZE,...";
    case Kind::pattern: return "E0,E1,...";
    case Kind::text:
    case Kind::path: return axis.form;
    case Kind::flag: return "";
    default: return "N,...";
  }
}

std::string describe_default(const Axis& axis) {
  if (!axis.replaces.empty()) return "in place of --" + axis.replaces;
  if (axis.is_optional()) return "default: off";
  return "default: " + (axis.defaults.empty() ? "all" : axis.defaults);
}

std::vector<Value> parse_values(const Axis& axis, const std::vector<std::string>& texts) try {
  if (axis.kind == Kind::flag) return {true};
  std::vector<Value> values;
  std::set<Value> seen;
  const auto add = [&](const Value& value) {
    if (seen.insert(value).second) values.push_back(value);
  };
  for (const std::string& text : texts) {
    if (axis.parse) {
      std::ranges::for_each(axis.parse(axis.kind == Kind::path ? text : lowercase(text)), add);
      continue;
    }
    const bool every_choice = axis.kind == Kind::choice && lowercase(trim(text)) == "all";
    const Integers items = parse_list(axis, every_choice ? describe_values(axis) : text);
    if (axis.kind == Kind::pattern) {
      add(items);
      continue;
    }
    for (const std::int64_t item : items) {
      add(axis.kind == Kind::choice ? axis.choices.at(item) : item);
    }
  }
  return values;
} catch (const InputError& error) {
  throw InputError(fmt::format("--{}: {}", axis.name, error.what()));
}

}  // namespace gpubench

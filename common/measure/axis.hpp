// A benchmark's parameters. The command line, its help and the JSON `params` follow from these.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/fields.hpp"
#include "common/device/device.hpp"

namespace gpubench {

inline constexpr std::int64_t kMaxCases = 10'000;

struct Axis {
  enum class Kind : std::uint8_t {
    choice,   ///< One of `choices`, which are names or numbers.
    index,    ///< A whole number. A range steps by one.
    count,    ///< A whole number. A range doubles.
    bytes,    ///< A size with a unit. A range doubles.
    pattern,  ///< A whole list of indices is one value. The option is repeated for more.
    text,     ///< Whatever `parse` takes, in any letter case.
    path,     ///< Like `text`, but the letter case is kept.
    flag,     ///< Takes no value, and is a parameter only when it is given.
  };

  std::string name;
  std::string help;
  Kind kind = Kind::choice;
  std::vector<Value> choices;
  std::optional<std::int64_t> least;  ///< By default 1 for a count or a size, and otherwise 0.
  std::int64_t most = std::int64_t{1} << 50;
  /// The default, as a user would type it. A choice without one defaults to all its choices.
  std::string defaults;
  /// Computes a default from the device; `defaults` then only describes it. Such a value is left
  /// out of the row's id, so that the id stays the same from run to run.
  std::function<Value(const Device&)> automatic;
  /// Computes several defaults from the device and the values of the earlier axes.
  std::function<std::vector<Value>(const Device&, const Fields& earlier)> sweep;
  /// Whether the axis means anything for the values of the axes before it. By default it does.
  std::function<bool(const Fields& earlier)> applies;
  /// This axis is used only when given, and then in place of the one named here.
  std::string replaces;
  /// If set, rows have this parameter only when the user gives the option.
  bool only_if_given = false;
  /// If this names an axis, a flag's value is that axis's values joined by commas, and not `true`.
  std::string gathers;
  /// For text and path axes: parses one use of the option into values in canonical spelling. Throws
  /// InputError.
  std::function<std::vector<Value>(std::string_view)> parse;
  std::string form;  ///< What `parse` takes, for help.

  [[nodiscard]] bool is_optional() const {
    return only_if_given || kind == Kind::flag || !replaces.empty();
  }
};

/// The text of each use of an axis's option, by the axis's name.
using AxisTexts = std::map<std::string, std::vector<std::string>>;

template <NamedEnum Enum>
std::vector<Value> choices_of() {
  const auto names = all_names<Enum>();
  return {names.begin(), names.end()};
}

/// For `applies`: only where an earlier axis has this value.
inline auto only_where(const char* axis, const char* value) {
  return [=](const Fields& earlier) { return earlier.text(axis) == value; };
}

/// `--width`, in bits.
Axis width_axis(std::string defaults = "");
/// Like width_axis, plus the 8-bit and 16-bit accesses of shared memory.
Axis shared_width_axis(std::string defaults);

/// The powers of two from `least` to `most`, and the sizes halfway between them.
std::vector<Value> half_octaves(std::int64_t least, std::int64_t most);

/// What the axis takes and its default, for help.
std::string describe_values(const Axis& axis);
std::string describe_default(const Axis& axis);

/// The values in the texts that a user gave, without repeats. Throws InputError.
std::vector<Value> parse_values(const Axis& axis, const std::vector<std::string>& texts);

}  // namespace gpubench

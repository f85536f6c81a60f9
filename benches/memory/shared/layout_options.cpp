#include "benches/memory/shared/layout_options.hpp"

#include <fmt/format.h>

#include <bit>

#include "common/base/errors.hpp"
#include "common/base/quantities.hpp"
#include "common/base/text.hpp"

namespace gpubench {
namespace {

/// 2^20 elements are more than any shared memory holds.
constexpr int kOffsetBits = 20;

template <class Respell>
auto each_item(Respell respell) {
  return [respell](std::string_view text) {
    std::vector<Value> values;
    for (const std::string_view item : split(text, ',')) values.emplace_back(respell(trim(item)));
    return values;
  };
}

std::string respell_tile(std::string_view text) {
  const TileLayout tile = parse_tile(text);
  return fmt::format("{}x{}", tile.rows, tile.columns);
}

std::string respell_access(std::string_view text) {
  const int bits = parse_access(text, 0).walk.access.bits;
  const std::string_view name = trim(split(text, ':').front());
  return bits == 0 || name == "ldmatrix" ? std::string(name) : fmt::format("{}:{}", name, bits);
}

std::vector<Value> respell_swizzle(std::string_view text) {
  const auto [bits, base, shift] = parse_swizzle(text);
  return {fmt::format("{},{},{}", bits, base, shift)};
}

}  // namespace

TileLayout parse_tile(std::string_view text) {
  const auto sides = split(text, 'x');
  if (sides.size() != 2)
    throw InputError(fmt::format("'{}' is not rows by columns, such as 32x64", text));
  const TileLayout tile{parse_integer(sides[0]), parse_integer(sides[1])};
  if (std::min(tile.rows, tile.columns) < 1 || std::max(tile.rows, tile.columns) > 1 << kOffsetBits)
    throw InputError(fmt::format("the sides of {} must be from 1 to {}", text, 1 << kOffsetBits));
  return tile;
}

Swizzle parse_swizzle(std::string_view text) {
  const auto parts = split(text, ',');
  if (parts.size() != 3 || text.ends_with('>'))
    throw InputError(fmt::format("'{}' is not B,M,S, such as 3,3,3", text));
  const bool is_leftward = trim(parts[2]).starts_with('-');
  const std::int64_t bits = parse_integer(parts[0]);
  const std::int64_t base = parse_integer(parts[1]);
  const std::int64_t distance = parse_integer(trim(parts[2]).substr(is_leftward ? 1 : 0));
  if (distance < bits)
    throw InputError(fmt::format("in {}, S must be at least B, as in CuTe", text));
  if (std::max(base, distance) > kOffsetBits)
    throw InputError(fmt::format("in {}, M and S must be at most {}", text, kOffsetBits));
  return {static_cast<int>(bits), static_cast<int>(base),
          static_cast<int>(is_leftward ? -distance : distance)};
}

NamedAccess parse_access(std::string_view text, int bits) {
  const std::vector<std::string> names{"row", "column", "row-store", "column-store", "ldmatrix"};
  const auto colon = text.find(':');
  const std::string_view name = trim(text.substr(0, colon));
  if (std::ranges::count(names, name) == 0) throw InputError(unknown_name("access", name, names));
  if (colon != std::string_view::npos) {
    const auto given = static_cast<std::uint64_t>(parse_integer(text.substr(colon + 1)));
    if (given < 8 || given > 128 || !std::has_single_bit(given))
      throw InputError(fmt::format("in {}, the width must be 8, 16, 32, 64 or 128", text));
    bits = static_cast<int>(given);
    if (name == "ldmatrix" && bits != 128) throw InputError("ldmatrix reads rows of 128 bits");
  }
  // Eight lanes name eight rows of one column of vectors, and are served together.
  if (name == "ldmatrix") return {{true, {Direction::load, 128}}, SharedMode::ldmatrix};
  const bool is_store = name.ends_with("-store");
  return {{name.starts_with("column"), {is_store ? Direction::store : Direction::load, bits}},
          is_store ? SharedMode::store : SharedMode::load};
}

std::vector<Axis> layout_axes() {
  Axis element = shared_width_axis("32");
  element.name = "element";
  element.help = "Bits in each element";
  Axis width = shared_width_axis("one element");
  width.sweep = [](const Device& /*device*/, const Fields& earlier) {
    return std::vector{earlier["element"]};
  };
  return {{.name = "tile",
           .help = "Rows by columns, in elements",
           .kind = Axis::Kind::text,
           .defaults = "32x32",
           .parse = each_item(respell_tile),
           .form = "RxC,..."},
          element,
          width,
          {.name = "pad",
           .help = "Unused elements after each row",
           .kind = Axis::Kind::index,
           .most = 1 << kOffsetBits,
           .defaults = "0"},
          {.name = "swizzle",
           .help = "CuTe's Swizzle<B,M,S> of an element's offset; repeat for more",
           .kind = Axis::Kind::text,
           .replaces = "pad",
           .parse = respell_swizzle,
           .form = "B,M,S"},
          {.name = "suggest",
           .help = "Find the smallest layout without bank conflicts",
           .kind = Axis::Kind::flag,
           .replaces = "pad",
           .gathers = "access"},
          {.name = "access",
           .help = "row, column, row-store, column-store or ldmatrix; row:128 has its own width",
           .kind = Axis::Kind::text,
           .defaults = "row,column",
           .parse = each_item(respell_access),
           .form = "NAME[:BITS],..."}};
}

}  // namespace gpubench

#include "benches/memory/shared/tile_layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <optional>
#include <utility>
#include <vector>

#include "common/base/rounding.hpp"

namespace gpubench {
namespace {

/// The bits of an offset that the swizzle changes.
std::int64_t changed_bits(Swizzle swizzle) {
  return ((std::int64_t{1} << swizzle.bits) - 1) << (swizzle.base + std::max(0, -swizzle.shift));
}

std::int64_t swizzled(Swizzle swizzle, std::int64_t linear) {
  const std::int64_t moved = swizzle.shift < 0 ? linear << -swizzle.shift : linear >> swizzle.shift;
  return linear ^ (moved & changed_bits(swizzle));
}

/// The rows or columns that an access pattern follows, measured in vectors of one lane's width.
struct Lines {
  Lines(const TileLayout& layout, TileAccess walk, std::int64_t warp_size)
      : vector(walk.access.bits / layout.element_bits),
        count(walk.down_columns ? layout.columns / vector : layout.rows),
        length(walk.down_columns ? layout.rows : layout.columns / vector),
        per_request(std::max<std::int64_t>(warp_size / length, 1)),
        requests_each(divide_up(length, warp_size)) {}

  std::int64_t vector;  ///< Elements in one lane's vector.
  std::int64_t count;
  std::int64_t length;
  std::int64_t per_request;
  std::int64_t requests_each;
};

int bits_of(std::int64_t number) {
  return static_cast<int>(std::bit_width(static_cast<std::uint64_t>(number)));
}

/// Returns the layouts that keep `vector` neighbouring elements contiguous, the simplest first.
std::vector<TileLayout> candidates(const TileLayout& plain, std::int64_t vector,
                                   std::int64_t bank_row_elements) {
  std::vector layouts{plain};
  // Only the low `bank_bits` select a bank, and pads repeat their effect after one row of banks.
  const int bank_bits = bits_of(bank_row_elements - 1);
  const int offset_bits = bits_of(plain.rows * plain.columns - 1);
  for (int bits = 1; bits <= bank_bits; ++bits) {
    for (int base = bits_of(vector - 1); base + bits <= bank_bits; ++base) {
      for (int shift = bits; base + shift + bits <= offset_bits; ++shift)
        layouts.emplace_back(plain).swizzle = {bits, base, shift};
    }
  }
  for (std::int64_t pad = vector; pad < bank_row_elements; pad += vector)
    layouts.emplace_back(plain).pad = pad;
  return layouts;
}

}  // namespace

std::int64_t TileLayout::offset(std::int64_t row, std::int64_t column) const {
  return swizzled(swizzle, row * (columns + pad) + column);
}

std::string TileLayout::expression() const {
  std::string linear = fmt::format("row * {} + col", columns + pad);
  if (swizzle.bits == 0) return linear;
  return fmt::format("({0}) ^ ((({0}) {1} {2}) & {3:#x})", linear, swizzle.shift < 0 ? "<<" : ">>",
                     std::abs(swizzle.shift), changed_bits(swizzle));
}

std::string TileLayout::name() const {
  if (swizzle.bits > 0)
    return fmt::format("swizzle {},{},{}", swizzle.bits, swizzle.base, swizzle.shift);
  return pad > 0 ? fmt::format("pad {}", pad) : "plain";
}

std::int64_t TileLayout::bytes() const {
  // A swizzle permutes aligned blocks of elements, so a partial last block may reach past the end.
  const std::int64_t size = rows * (columns + pad);
  const std::int64_t block = std::int64_t{1} << bits_of(changed_bits(swizzle));
  std::int64_t end = size;
  for (std::int64_t linear = size / block * block; linear < size; ++linear)
    end = std::max(end, swizzled(swizzle, linear) + 1);
  return end * element_bits / 8;
}

std::int64_t request_count(const TileLayout& layout, TileAccess walk, std::int64_t warp_size) {
  const Lines lines(layout, walk, warp_size);
  return divide_up(lines.count, lines.per_request) * lines.requests_each;
}

Integers request_lanes(const TileLayout& layout, TileAccess walk, std::int64_t warp_size,
                       std::int64_t request) {
  const Lines lines(layout, walk, warp_size);
  const std::int64_t first_line = request / lines.requests_each * lines.per_request;
  const std::int64_t end_line = std::min(first_line + lines.per_request, lines.count);
  const std::int64_t start = request % lines.requests_each * warp_size;
  Integers lanes;
  lanes.reserve(warp_size);
  for (std::int64_t line = first_line; line < end_line; ++line) {
    for (std::int64_t i = start; i < std::min(start + warp_size, lines.length); ++i) {
      lanes.push_back((walk.down_columns ? layout.offset(i, line * lines.vector)
                                         : layout.offset(line, i * lines.vector)) /
                      lines.vector);
    }
  }
  lanes.resize(warp_size, std::int64_t{lanes.back()});
  return lanes;
}

Suggestion suggest_layout(const Architecture& chip, std::int64_t warp_size, const TileLayout& plain,
                          std::span<const TileAccess> walks, std::int64_t most_bytes) {
  std::vector<std::pair<std::size_t, std::int64_t>> requests;  // Walk and request index.
  int widest = plain.element_bits;
  for (std::size_t walk = 0; walk < walks.size(); ++walk) {
    widest = std::max(widest, walks[walk].access.bits);
    for (std::int64_t i = 0; i < request_count(plain, walks[walk], warp_size); ++i)
      requests.emplace_back(walk, i);
  }
  const std::int64_t bank_row_bits =
      std::int64_t{8} * chip.banks.value().value * chip.bank_bytes.value().value;
  auto layouts = candidates(plain, widest / plain.element_bits,
                            std::max<std::int64_t>(bank_row_bits / plain.element_bits, 1));
  std::erase_if(layouts, [&](const TileLayout& layout) { return layout.bytes() > most_bytes; });
  std::ranges::stable_sort(layouts, {}, &TileLayout::bytes);

  // Sums the walks' conflict degrees above 1, and stops once the sum reaches `enough`. A request
  // that conflicts in one layout does so in most, so it is moved to the front.
  const auto extra_ways = [&](const TileLayout& layout, int enough) {
    std::vector<int> degrees(walks.size(), 1);
    int sum = 0;
    for (auto request = requests.begin(); request != requests.end() && sum < enough; ++request) {
      const auto [walk, number] = *request;
      const Integers lanes = request_lanes(layout, walks[walk], warp_size, number);
      const int degree = predict_request(chip, walks[walk].access, lanes).value().conflict_degree;
      if (degree <= degrees[walk]) continue;
      sum += degree - std::exchange(degrees[walk], degree);
      std::rotate(requests.begin(), request, request + 1);
    }
    return sum;
  };
  // Doubling the bound from 1 rejects most layouts after only a few requests.
  for (int enough = 1;; enough *= 2) {
    std::optional<TileLayout> best;
    int least = enough;
    for (const TileLayout& layout : layouts) {
      if (const int ways = extra_ways(layout, least); ways < least) {
        best = layout;
        least = ways;
      }
    }
    if (best) return {*best, least == 0};
  }
}

}  // namespace gpubench

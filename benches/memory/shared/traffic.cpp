#include "benches/memory/shared/traffic.hpp"

#include "common/base/random.hpp"

namespace gpubench {
namespace {

int word_bits(const SharedTraffic& traffic) { return std::min(traffic.bits, 32); }

std::uint32_t word_mask(const SharedTraffic& traffic) { return ~0U >> (32 - word_bits(traffic)); }

/// Returns the tile indices of the words that a thread gets from its first slot after `passes`.
Integers words_of(const SharedTraffic& traffic, std::int64_t thread, std::int64_t passes) {
  const std::int64_t lane = thread % traffic.warp_size;
  const std::int64_t warp_start = thread - lane;
  const int count = traffic.bits / word_bits(traffic);
  if (traffic.mode == SharedMode::shuffle)
    return {traffic.first_element(warp_start + (lane + passes) % traffic.warp_size)};
  Integers words;
  for (std::int64_t i = 0; i < count; ++i) {
    words.push_back(traffic.mode == SharedMode::ldmatrix
                        ? 4 * traffic.first_element(warp_start + 8 * i + lane / 4) + lane % 4
                        : count * traffic.first_element(thread) + i);
  }
  return words;
}

}  // namespace

std::int64_t SharedTraffic::first_element(std::int64_t thread) const {
  if (!lanes.empty()) return lanes[thread % lanes.size()];
  return thread / kSlotPitch * kSlotPitch * slots_per_thread(mode, bits) + thread % kSlotPitch;
}

std::int64_t SharedTraffic::tile_bytes() const {
  const std::int64_t highest = lanes.empty() ? first_element(threads - 1) : std::ranges::max(lanes);
  return (highest + std::int64_t{slots_per_thread(mode, bits) - 1} * kSlotPitch + 1) *
         element_bits(mode, bits) / 8;
}

std::int64_t SharedTraffic::bytes_per_sm_and_repeat() const {
  return blocks_per_sm * threads * passes_per_repeat(mode, bits) * accesses_per_pass(mode, bits) *
         bits / 8;
}

std::vector<std::uint32_t> SharedTraffic::random_tile(std::uint64_t seed) const {
  const RandomWords random(seed, 0);
  std::vector<std::uint32_t> tile(8 * tile_bytes() / word_bits(*this));
  for (std::int64_t i = 0; i < std::ssize(tile); ++i) tile[i] = random(i) & word_mask(*this);
  return tile;
}

std::uint32_t SharedTraffic::step(std::uint64_t seed) const {
  // Threads that share an element must store the same value, or they would race.
  return lanes.empty() ? RandomWords(seed, 0)(-1) | 1U : 0;
}

std::vector<std::uint32_t> expected_output(const SharedTraffic& traffic,
                                           std::span<const std::uint32_t> tile, std::uint32_t step,
                                           std::int64_t repeats) {
  const auto [mode, bits] = std::pair(traffic.mode, traffic.bits);
  const auto passes = static_cast<std::uint32_t>(repeats * passes_per_repeat(mode, bits));
  const std::int64_t pitch = kSlotPitch * element_bits(mode, bits) / word_bits(traffic);

  std::vector<std::uint32_t> output(traffic.threads, sums_loads(mode) ? 0 : passes);
  if (stores(mode)) output.insert(output.end(), tile.begin(), tile.end());
  for (std::int64_t thread = 0; thread < traffic.threads; ++thread) {
    for (const std::int64_t first : words_of(traffic, thread, passes)) {
      for (std::int64_t slot = 0; slot < slots_per_thread(mode, bits); ++slot) {
        const std::int64_t i = first + slot * pitch;
        if (stores(mode)) {
          const std::uint32_t start = mode == SharedMode::store ? ~tile[i] : tile[i];
          output[traffic.threads + i] = (start + passes * step) & word_mask(traffic);
        } else {
          output[thread] += (sums_loads(mode) ? passes : 1) * tile[i];
        }
      }
    }
  }
  if (mode == SharedMode::cluster) {
    // The second block of a pair holds each word plus one, and the first block reads those.
    const std::vector<std::uint32_t> second = output;
    for (std::uint32_t& tally : output)
      tally += passes * slots_per_thread(mode, bits) * (bits / 32);
    output.insert(output.end(), second.begin(), second.end());
  }
  return output;
}

}  // namespace gpubench

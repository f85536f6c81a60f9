#include "common/base/strided_array.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <set>

#include "common/base/errors.hpp"

namespace gpubench {
namespace {

std::set<const char*> bytes_of(const StridedArray& array) {
  std::set<const char*> bytes;
  for (int i = 0; i < array.item_bytes; ++i) bytes.insert(static_cast<const char*>(array.data) + i);
  for (std::size_t axis = 0; axis < array.shape.size(); ++axis) {
    std::set<const char*> wider;
    for (std::int64_t i = 0; i < array.shape[axis]; ++i) {
      for (const char* byte : bytes) wider.insert(byte + i * array.strides[axis]);
    }
    bytes = wider;
  }
  return bytes;
}

TEST(WordLayout, CoversTheBytesOfRandomViewsInAlignedWords) {
  std::mt19937 random(16);
  const auto below = [&](int limit) { return static_cast<std::int64_t>(random() % limit); };
  std::vector<char> memory(1 << 20);
  for (int trial = 0; trial < 500; ++trial) {
    StridedArray array{&memory[memory.size() / 2 + below(9)], std::int64_t{1} << below(5)};
    std::int64_t stride = array.item_bytes;
    for (auto axes = below(5); axes > 0; --axes) {
      const auto place = below(static_cast<int>(array.shape.size()) + 1);
      const std::int64_t size = below(5);
      stride *= 1 + below(2);
      array.shape.insert(array.shape.begin() + place, size);
      array.strides.insert(array.strides.begin() + place, stride * (below(3) - 1));
      stride *= std::max<std::int64_t>(size, 1);
    }
    const WordLayout layout(array);
    std::set<const char*> bytes;
    for (std::int64_t word = 0; word < layout.words; ++word) {
      ASSERT_EQ(reinterpret_cast<std::intptr_t>(layout.address(word)) % layout.word_bytes, 0);
      for (int i = 0; i < layout.word_bytes; ++i) bytes.insert(layout.address(word) + i);
    }
    ASSERT_EQ(bytes, bytes_of(array)) << trial;
    ASSERT_EQ(layout.bytes(), std::ssize(bytes)) << trial;
  }
}

TEST(WordLayout, MergesATransposedArrayAndRefusesTooManyGaps) {
  EXPECT_EQ(WordLayout({nullptr, 4, {3, 5, 7}, {4, 84, 12}}).dimensions, 1);
  StridedArray gaps{nullptr, 1, Integers(9, 2), {3}};
  while (gaps.strides.size() < gaps.shape.size()) gaps.strides.push_back(3 * gaps.strides.back());
  EXPECT_THROW(WordLayout{gaps}, InputError);
}

}  // namespace
}  // namespace gpubench

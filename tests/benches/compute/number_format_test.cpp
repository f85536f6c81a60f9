#include "benches/compute/number_format.hpp"

#include <bit>
#include <cmath>

#include "tests/support/expect.hpp"

namespace gpubench::testing {
namespace {

std::vector<std::uint32_t> packed(Arithmetic type, const std::vector<double>& values) {
  return NumberFormat::of(type).pack(values);
}

TEST(NumberFormat, PacksKnownValues) {
  EXPECT_THAT(packed(Arithmetic::fp16, {1, -2.5, 0x1p-24, 0}), ElementsAre(0xc1003c00, 0x00000001));
  EXPECT_THAT(packed(Arithmetic::bf16, {1, -2.5}), ElementsAre(0xc0203f80));
  EXPECT_THAT(packed(Arithmetic::tensor_fp8, {1, -1.5, 0.125, 448}), ElementsAre(0x7e20bc38));
  EXPECT_THAT(packed(Arithmetic::tensor_tf32, {-2.5}), ElementsAre(0xc0200000));
}

TEST(NumberFormat, RoundsOnceAndToEven) {
  const NumberFormat half = NumberFormat::of(Arithmetic::fp16);
  EXPECT_EQ(half.round(2049), 2048);
  EXPECT_EQ(half.round(2051), 2052);
  EXPECT_EQ(half.round(0x1.8p-25), 0x1p-24);
  EXPECT_EQ(half.fma(1 + 0x1p-10, 1 + 0x1p-10, -1 - 0x1p-9), 0x1p-20);
}

TEST(NumberFormat, AgreesWithTheHostsFloatAndDouble) {
  for (const double value : NumberFormat::of(Arithmetic::fp64).random_values({1, 0}, 1000)) {
    const auto bits = std::bit_cast<std::uint64_t>(value);
    const auto narrow = static_cast<float>(value);
    EXPECT_THAT(packed(Arithmetic::fp64, {value}), ElementsAre(bits & 0xffffffff, bits >> 32));
    EXPECT_EQ(NumberFormat::of(Arithmetic::fp32).round(value), narrow);
    EXPECT_THAT(packed(Arithmetic::fp32, {narrow}),
                ElementsAre(std::bit_cast<std::uint32_t>(narrow)));
    EXPECT_TRUE(std::abs(value) >= 0.125 && std::abs(value) <= 1);
  }
}

}  // namespace
}  // namespace gpubench::testing

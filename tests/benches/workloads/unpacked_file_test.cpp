#include "benches/workloads/common/unpacked_file.hpp"

#include <array>
#include <random>

#include "tests/support/expect.hpp"
#include "tests/support/packing.hpp"
#include "tests/support/scratch_file.hpp"

namespace gpubench::testing {
namespace {

constexpr std::array kFilters{archive_write_add_filter_gzip, archive_write_add_filter_bzip2,
                              archive_write_add_filter_xz};

std::string unpack(const std::string& packed) {
  const ScratchFile scratch(packed);
  UnpackedFile file(scratch.path(), {});
  std::string bytes;
  std::array<char, 5000> block{};
  while (const std::size_t count = file.read(block)) bytes.append(block.data(), count);
  return bytes;
}

std::string random_digits(std::size_t size) {
  std::mt19937 random(size);
  std::string digits(size, '0');
  for (char& digit : digits) digit += random() % 10;
  return digits;
}

TEST(UnpackedFile, GivesTheSameBytesHoweverTheyArePacked) {
  for (const std::size_t size : {1, 512, 700'000}) {
    const std::string bytes = random_digits(size);
    for (const std::string& inner : {bytes, tar({{"a/", ""}, {"a/._b", "x"}, {"a/b", bytes}})}) {
      EXPECT_TRUE(unpack(inner) == bytes);
      for (const ArchiveOption filter : kFilters)
        EXPECT_TRUE(unpack(compressed(inner, filter)) == bytes);
    }
  }
  EXPECT_EQ(unpack(""), "");
}

// As bgzip and pbzip2 write them.
TEST(UnpackedFile, ReadsStreamsThatFollowOneAnother) {
  for (const ArchiveOption filter : kFilters)
    EXPECT_EQ(unpack(compressed("one ", filter) + compressed("two", filter)), "one two");
}

TEST(UnpackedFile, RefusesAFileThatIsCutOffAnywhere) {
  // Any less is not known for what it is, and is passed on as it stands.
  constexpr std::size_t kSignatureBytes = 14;
  const std::string bytes = random_digits(300);
  for (const std::string& whole :
       {compressed(bytes, kFilters[0]), compressed(bytes, kFilters[1]),
        compressed(bytes, kFilters[2]), compressed(tar({{"a", bytes}}))}) {
    for (std::size_t size = kSignatureBytes; size < whole.size(); ++size) {
      ASSERT_THAT(error_message_of([&] { return unpack(whole.substr(0, size)); }),
                  HasSubstr(".txt: the file is damaged or cut off"))
          << size << " of " << whole.size();
    }
  }
  EXPECT_THAT(error_message_of([&] { return unpack(tar({{"a", bytes}}).substr(0, 700)); }),
              HasSubstr("cut off"));
}

TEST(UnpackedFile, NeverGivesOtherBytesForAFlippedBit) {
  constexpr std::size_t kSignatureBytes = 10;
  std::mt19937 random(1);
  const std::string bytes = random_digits(3000);
  // The padding puts the checksum far behind the end of the archive.
  const std::string padded = tar({{"a", bytes}}) + std::string(600'000, '\0');
  for (const std::string& whole : {compressed(bytes, kFilters[0]), compressed(bytes, kFilters[1]),
                                   compressed(bytes, kFilters[2]), compressed(padded)}) {
    for (int trial = 0; trial < 200; ++trial) {
      std::string damaged = whole;
      damaged[kSignatureBytes + random() % (whole.size() - kSignatureBytes)] ^= 1 << random() % 8;
      try {
        ASSERT_TRUE(unpack(damaged) == bytes);
      } catch (const InputError& error) {
        ASSERT_THAT(error.what(), HasSubstr("damaged"));
      }
    }
  }
}

TEST(UnpackedFile, SaysWhyThereIsNothingToRead) {
  EXPECT_THAT(error_message_of([] { return unpack(tar({{"a", "1"}, {"b", "2"}})); }),
              HasSubstr("has both a and b"));
  EXPECT_THAT(error_message_of([] { return unpack(tar({{"a/", ""}})); }), HasSubstr("has no file"));
  EXPECT_THAT(error_message_of([] { return UnpackedFile("/", {}); }),
              HasSubstr("/: Is a directory"));
}

}  // namespace
}  // namespace gpubench::testing

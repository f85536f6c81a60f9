#include <cstring>
#include <random>

#include "benches/list.hpp"
#include "benches/workloads/hash/table.hpp"
#include "common/measure/runner.hpp"
#include "tests/support/expect.hpp"
#include "tests/support/fake_gpu.hpp"

namespace gpubench::testing {
namespace {

template <bool Perfect, class Key>
void expect_right_answers(std::uint64_t seed, std::int64_t count) {
  const KeySet<Key> keys(seed, count, 30);
  const TableShape shape =
      Perfect ? TableShape::perfect(sizeof(Key), true, count)
              : TableShape{sizeof(Key), true, static_cast<std::uint32_t>(count + count / 19 + 1)};
  const std::vector<Key> table = build_table(shape, keys);
  const auto find = [&](Key key) -> Key {
    const int slot = slot_of<Perfect>(key, table.data(), shape,
                                      []<class T>(const T* array, std::uint32_t index) {
                                        T value{};
                                        std::memcpy(&value, array + index, sizeof(T));
                                        return value;
                                      });
    return slot < 0 ? kNoKey : table.at(shape.slots + slot);
  };
  for (int i = 0; i < count; ++i) ASSERT_EQ(find(keys.key(i)), keys.value_of(keys.key(i)));
  int hits = 0;
  for (int i = 0; i < 2000; ++i) {
    ASSERT_EQ(find(keys.query(i)) != kNoKey, keys.hits(i));
    hits += keys.hits(i) ? 1 : 0;
  }
  EXPECT_NEAR(hits, 600, 100);
}

TEST(HashTables, HoldTheirKeysAndNoOthers) {
  std::mt19937 random(6);
  for (const std::int64_t count : {1, 2, 3, 7, 64, 1000, 4096, 50'001}) {
    const std::uint64_t seed = random();
    expect_right_answers<false, std::uint32_t>(seed, count);
    expect_right_answers<false, std::uint64_t>(seed, count);
    expect_right_answers<true, std::uint32_t>(seed, count);
    expect_right_answers<true, std::uint64_t>(seed, count);
  }
}

TEST(HashTables, APerfectOneCostsAWarpTwoLoadsAndALinearOneMany) {
  const KeySet<std::uint32_t> keys(1, 4096, 50);
  const auto cost = [&](TableShape shape, const char* name) {
    return probe_cost(card(name), shape, build_table(shape, keys), keys);
  };
  const TableShape perfect = TableShape::perfect(4, false, 4096);
  EXPECT_DOUBLE_EQ(cost(perfect, "h200").requests, 2);
  // The fullest of 32 banks gets about 3.5 of 32 random words.
  EXPECT_NEAR(cost(perfect, "h200").replays.value(), 2 * 2.5, 0.3);
  EXPECT_GT(cost({4, false, 8192}, "h200").requests, 6);
  EXPECT_EQ(cost(perfect, "mi100").replays, std::nullopt);
}

TEST(Hash, ATableTooBigForSharedMemorySkipsThoseRows) {
  std::vector<bool> skipped;
  for (const auto& each : plan(hash_benchmark(), card("h200"),
                               {{"width", {"32"}}, {"size", {"256KiB,1MiB"}}, {"queries", {"1M"}}}))
    skipped.push_back(each.body.skip_reason.has_value());
  EXPECT_THAT(skipped, ElementsAre(false, true, true, false, false, true, true, true));
}

TEST(Hash, SaysWhichKernelToUseAndWhy) {
  const auto advice = [](const std::vector<double>& rates) {
    std::vector<Result> rows;
    for (const auto& each :
         plan(hash_benchmark(), card("h200"), {{"width", {"32"}}, {"queries", {"1M"}}})) {
      Result& row = rows.emplace_back(planned_result(card("h200"), each));
      row.status = Status::passed;
      row.value = rates.at(rows.size() - 1);
      row.metrics = {{"copy_share", 0.4},
                     {"conflict_share", 0.1},
                     {"requests_per_warp", rows.size() == 4 ? 2.0 : 9.0}};
    }
    hash_benchmark().conclude(rows);
    return rows.front().metrics.text("advice");
  };
  EXPECT_EQ(advice({10, 11, 12, 30}),
            "use perfect, 3.0 times as fast as global, with 2 loads a warp in place of 9");
  EXPECT_EQ(advice({10, 5, 9, 10}),
            "stay in global memory; shared is at best 1.00 times as fast; shared-each is slower "
            "than global, with 40% of its time in the copy and 10% in bank conflicts");
}

}  // namespace
}  // namespace gpubench::testing

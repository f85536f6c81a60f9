#include "reports/pages/ranking.hpp"

#include <gmock/gmock.h>

#include "common/base/errors.hpp"

namespace gpubench {
namespace {

Result variant(double seconds, double spread = 0, Status status = Status::passed) {
  return {.status = status,
          .value = seconds,
          .unit = "s",
          .stats = Stats{.spread = spread, .count = 25}};
}

/// Each row's index and rank, with 0 for none.
std::vector<std::pair<std::size_t, int>> ranks(const std::vector<Result>& rows) {
  std::vector<std::pair<std::size_t, int>> found;
  for (const Place& place : rank_rows(rows)) found.emplace_back(place.row, place.rank.value_or(0));
  return found;
}

using ::testing::ElementsAre;
using ::testing::Pair;

TEST(Ranking, TiesDoNotChain) {
  EXPECT_THAT(ranks({variant(1.016), variant(1), variant(1.008), variant(1.02)}),
              ElementsAre(Pair(1, 1), Pair(2, 1), Pair(0, 3), Pair(3, 3)));
}

TEST(Ranking, SpreadWidensATieAsFarAsItBlursTheMedian) {
  EXPECT_THAT(ranks({variant(1), variant(1.025, 0.05)}), ElementsAre(Pair(0, 1), Pair(1, 1)));
  EXPECT_THAT(ranks({variant(1), variant(1.04, 0.05)}), ElementsAre(Pair(0, 1), Pair(1, 2)));
}

TEST(Ranking, ASuspectRowCannotWin) {
  EXPECT_THAT(ranks({variant(1, 0, Status::suspect), variant(2, 0, Status::unchecked)}),
              ElementsAre(Pair(1, 1), Pair(0, 0)));
}

TEST(Ranking, RefusesAMixOfColdAndWarm) {
  std::vector rows{variant(1), variant(2)};
  rows[0].params = {{"cache", "cold"}};
  rows[1].params = {{"cache", "warm"}};
  EXPECT_THROW(rank_rows(rows), InputError);
}

}  // namespace
}  // namespace gpubench

#include "benches/workloads/batched_gemm/shapes.hpp"

#include <numeric>
#include <set>

#include "benches/workloads/batched_gemm/pieces.hpp"
#include "tests/support/expect.hpp"

namespace gpubench::testing {
namespace {

TEST(Shapes, AreDrawnFromOneToTheLargest) {
  const auto mean_of = [](Distribution distribution) {
    std::set<int> seen;
    double sum = 0;
    for (const Shape shape : draw_shapes(distribution, 8, 10'000)) {
      seen.insert({shape.m, shape.n, shape.k});
      sum += shape.m;
    }
    EXPECT_THAT(seen, ElementsAre(1, 2, 3, 4, 5, 6, 7, 8));
    return sum / 10'000;
  };
  EXPECT_NEAR(mean_of(Distribution::uniform), 4.5, 0.1);
  EXPECT_LT(mean_of(Distribution::skewed), 2.5);
}

TEST(ShapeGroups, GiveEachProductAPlaceAmongItsLike) {
  ShapeGroups groups;
  for (const int count : {1000, 1, 37}) {
    const std::vector<Shape> shapes = draw_shapes(Distribution::uniform, 4, count);
    std::vector<int> places(count);
    groups.sort(shapes, places.data());
    std::vector<Shape> sorted;
    for (std::size_t i = 0; i < groups.members.size(); ++i)
      sorted.insert(sorted.end(), groups.members[i], {groups.m[i], groups.n[i], groups.k[i]});
    EXPECT_LE(groups.members.size(), 64);
    EXPECT_EQ(std::set(places.begin(), places.end()).size(), count);
    for (int i = 0; i < count; ++i) EXPECT_EQ(sorted.at(places[i]), shapes[i]);
  }
}

TEST(Pieces, CoverEachProductOnce) {
  constexpr Shape kPiece{2, 3, 4};
  const std::vector<Shape> shapes = draw_shapes(Distribution::uniform, 9, 37);
  std::vector<std::array<std::int64_t, 4>> expected;
  for (int i = 0; i < 37; ++i) {
    for (int term = 0; term < shapes[i].k; term += kPiece.k) {
      for (int column = 0; column < shapes[i].n; column += kPiece.n) {
        for (int row = 0; row < shapes[i].m; row += kPiece.m)
          expected.push_back({i, row, column, term});
      }
    }
  }
  const std::vector<std::int64_t> starts = piece_starts(shapes, kPiece);
  ASSERT_EQ(starts.back(), expected.size());
  for (std::int64_t index = 0; index < starts.back(); ++index) {
    const int owner = owner_of(index, starts.data(), 37);
    const Corner at(shapes[owner], kPiece, index - starts[owner]);
    EXPECT_THAT(expected[index], ElementsAre(owner, at.row, at.column, at.term));
  }
}

TEST(Pieces, AreNumberedPast32Bits) {
  constexpr Shape kShape{128256, 53248, 8192};
  constexpr Shape kPiece{1, 8, 1024};
  const Corner last(kShape, kPiece, count_pieces(kShape, kPiece) - 1);
  EXPECT_THAT((std::array{last.row, last.column, last.term}), ElementsAre(128255, 53240, 7168));
}

}  // namespace
}  // namespace gpubench::testing

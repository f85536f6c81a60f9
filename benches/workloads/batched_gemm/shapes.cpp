#include "benches/workloads/batched_gemm/shapes.hpp"

#include <bit>
#include <cmath>
#include <numeric>

#include "common/base/random.hpp"

namespace gpubench {

std::vector<Shape> draw_shapes(Distribution distribution, int max_size, int count) {
  std::vector<Shape> shapes(count, {max_size, max_size, max_size});
  if (distribution == Distribution::equal) return shapes;
  const RandomWords random(0, 0);
  std::int64_t draws = 0;
  const auto draw = [&] { return (random(draws++) + 0.5) * 0x1p-32; };
  for (Shape& shape : shapes) {
    const double limit =
        max_size * (distribution == Distribution::skewed ? std::pow(draw(), 2) : 1);
    for (int* const side : {&shape.m, &shape.n, &shape.k})
      *side = static_cast<int>(std::ceil(limit * draw()));
  }
  return shapes;
}

void ShapeGroups::sort(const std::vector<Shape>& shapes, int* places) {
  for (std::vector<int>* const each : {&m, &n, &k, &members}) each->clear();
  table_.assign(std::bit_ceil(2 * shapes.size()), -1);
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    const Shape shape = shapes[i];
    const std::int64_t key =
        (std::int64_t{shape.m} << 32) + (std::int64_t{shape.n} << 16) + shape.k;
    for (std::size_t slot = RandomWords(0, 0)(key);; ++slot) {
      int& group = table_[slot & (table_.size() - 1)];
      if (group < 0) {
        group = static_cast<int>(members.size());
        m.push_back(shape.m);
        n.push_back(shape.n);
        k.push_back(shape.k);
        members.push_back(0);
      } else if (shape != Shape{m[group], n[group], k[group]}) {
        continue;
      }
      ++members[group];
      places[i] = group;
      break;
    }
  }
  std::vector<int>& next_place = table_;
  std::exclusive_scan(members.begin(), members.end(), next_place.begin(), 0);
  for (std::size_t i = 0; i < shapes.size(); ++i) places[i] = next_place[places[i]]++;
}

}  // namespace gpubench

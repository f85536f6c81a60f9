#include "benches/workloads/batched_gemm/problem.hpp"

#include "benches/workloads/common/host_math.hpp"

namespace gpubench {

BatchProblem::BatchProblem(std::vector<Shape> given, std::uint64_t seed)
    : shapes(std::move(given)), starts(1), a{{seed, 0}}, b{{seed, 1}} {
  for (const Shape shape : shapes) {
    starts.push_back(starts.back());
    starts.back().add(shape);
  }
  expected.resize(starts.back().c);
  // A few large products are each shared out by Eigen.
#pragma omp parallel if (std::ssize(shapes) >= host::thread_count())
  {
    std::vector<double> left;
    std::vector<double> right;
#pragma omp for schedule(guided)
    for (std::size_t i = 0; i < shapes.size(); ++i) {
      const auto [m, n, k] = shapes[i];
      left.resize(starts[i + 1].a - starts[i].a);
      right.resize(starts[i + 1].b - starts[i].b);
      for (std::int64_t j = 0; j < std::ssize(left); ++j) left[j] = a(starts[i].a + j);
      for (std::int64_t j = 0; j < std::ssize(right); ++j) right[j] = b(starts[i].b + j);
      host::multiply({left.data(), m, k}, {right.data(), k, n}, {&expected[starts[i].c], m, n});
    }
  }
}

}  // namespace gpubench

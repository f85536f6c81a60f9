#pragma once

#include <vector>

#include "benches/workloads/batched_gemm/pieces.hpp"
#include "common/base/matrix_view.hpp"
#include "common/gpu/buffer.hpp"
#include "common/gpu/primitives.cuh"
#include "common/measure/check.hpp"

namespace gpubench {

struct ProductView {
  MatrixView<double> a;
  MatrixView<double> b;
  MatrixView<double> c;
};

struct DeviceBatch {
  int count;
  const Shape* shapes;
  double* const* a;
  double* const* b;
  double* const* c;

  [[nodiscard]] __device__ ProductView view(int product, Shape shape) const {
    return {{gpu::known_global(a[product]), shape.m, shape.k},
            {gpu::known_global(b[product]), shape.k, shape.n},
            {gpu::known_global(c[product]), shape.m, shape.n}};
  }

  /// The parts of the matrices that piece number `index` reads and adds to.
  [[nodiscard]] __device__ ProductView piece(std::int64_t index, Shape size,
                                             const std::int64_t* starts) const {
    const int product = owner_of(index, starts, count);
    const ProductView whole = view(product, shapes[product]);
    const Corner at(shapes[product], size, index - starts[product]);
    return {whole.a.block(at.row, at.term, size.m, size.k),
            whole.b.block(at.term, at.column, size.k, size.n),
            whole.c.block(at.row, at.column, size.m, size.n)};
  }
};

/// A batch's seeded matrices, end to end in three arrays on the device, and pointers to them.
class Operands {
 public:
  Operands(const std::vector<Shape>& shapes, std::uint64_t seed);

  [[nodiscard]] const gpu::Buffer<double>& a() const { return a_; }
  [[nodiscard]] const gpu::Buffer<double>& b() const { return b_; }
  [[nodiscard]] const gpu::Buffer<double>& c() const { return c_; }

  [[nodiscard]] DeviceBatch on_device(const Shape* device_shapes) const {
    const auto count = static_cast<int>(shapes_.size());
    double* const* const a = pointers_.data();
    return {count, device_shapes, a, a + count, a + 2 * count};
  }

  /// Checks every element of C. It overwrites C with the errors, to avoid allocating a second C.
  [[nodiscard]] Check check() const;

 private:
  void fill_inputs() const;
  [[nodiscard]] std::vector<double*> pointers() const;

  const std::vector<Shape>& shapes_;
  std::uint64_t seed_;
  Elements elements_;
  gpu::Buffer<double> a_{elements_.a};
  gpu::Buffer<double> b_{elements_.b};
  gpu::Buffer<double> c_{elements_.c};
  gpu::Buffer<double*> pointers_{pointers()};
};

}  // namespace gpubench

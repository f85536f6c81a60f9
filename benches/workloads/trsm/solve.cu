#include "benches/workloads/trsm/solve.hpp"

#include <optional>

#include "benches/workloads/common/host_math.hpp"
#include "benches/workloads/common/product_check.cuh"
#include "benches/workloads/trsm/diagonal.cuh"
#include "benches/workloads/trsm/residual.cuh"
#include "common/gpu/pinned_buffer.hpp"
#include "common/gpu/stream.hpp"

namespace gpubench {
namespace {

/// L is well conditioned, yet its off-diagonal elements affect X as much as its diagonal does. The
/// upper triangle is filled too, so that a solver which reads it fails.
template <class T>
struct Triangle {
  RandomReals<T> random;
  std::int64_t n;

  __device__ T operator()(std::int64_t index) const {
    if (index % (n + 1) == 0) return T{1.5} + random(index) / 2;
    return random(index) / sqrt(static_cast<T>(n));
  }
};

/// Takes a tile and its rows of B to the host, solves there, and brings the rows back.
template <class T>
class HostSolver {
 public:
  HostSolver(std::int64_t tile, std::int64_t n) : l_(tile * tile), b_(tile * n) {}

  void operator()(MatrixView<T> l, MatrixView<T> b) const {
    const MatrixView<T> host_l{l_.data(), l.rows, l.columns};
    const MatrixView<T> host_b{b_.data(), b.rows, b.columns};
    gpu::copy_async(host_l, l);
    gpu::copy_async(host_b, b);
    gpu::wait_for_device();
    host::solve_lower(host_l, host_b);
    gpu::copy_async(b, host_b);
  }

  /// Estimates the time for all diagonal tiles, by scaling up a small trial solve.
  static double estimate_seconds(std::int64_t tile, std::int64_t n) {
    constexpr double kCopyBytesPerSecond = 20e9;
    const std::int64_t size = std::min<std::int64_t>(tile, 512);
    const std::int64_t columns = std::min<std::int64_t>(n, 128 * host::thread_count());
    std::vector<T> l(size * size, 1);
    std::vector<T> b(size * columns);
    const auto trial = [&] {
      return gpu::wall_seconds(
          [&] { host::solve_lower<T>({l.data(), size, size}, {b.data(), size, columns}); });
    };
    const auto elements = static_cast<double>(n * n);
    return std::min({trial(), trial(), trial()}) * elements * static_cast<double>(tile) /
               static_cast<double>(size * size * columns) +
           2 * elements * sizeof(T) / kCopyBytesPerSecond;
  }

 private:
  gpu::PinnedBuffer<T> l_;
  gpu::PinnedBuffer<T> b_;
};

/// Solves one column of tiles at a time: its diagonal tile, and then one GEMM for all below it.
class TiledSolver {
 public:
  TiledSolver(std::int64_t tile, std::int64_t n)
      : tile_(tile), marks_(2 * divide_up(n, tile) + 1) {}

  template <class T, class SolveDiagonal>
  void operator()(MatrixView<T> l, MatrixView<T> b, const SolveDiagonal& solve_diagonal) const {
    auto mark = marks_.begin();
    mark->record();
    for (std::int64_t done = 0; done < l.rows; done += tile_) {
      eliminate(l.block(done, done, l.rows, l.rows), b.row_block(done, b.rows), tile_,
                [&](MatrixView<T> diagonal, MatrixView<T> rows) {
                  solve_diagonal(diagonal, rows);
                  (++mark)->record();
                });
      (++mark)->record();
    }
  }

  /// Returns the time that the last solve spent on diagonal tiles and on updates.
  [[nodiscard]] Fields times() const {
    std::array<double, 2> seconds{};
    for (std::size_t i = 0; i + 1 < marks_.size(); ++i)
      seconds.at(i % 2) += marks_[i + 1].seconds_since(marks_[i]);
    return {{"diagonal_seconds", seconds[0]}, {"update_seconds", seconds[1]}};
  }

 private:
  std::int64_t tile_;
  std::vector<gpu::Event> marks_;
};

template <class T>
Outcome run(Harness& harness, const Solve& solve) {
  const gpu::Blas<T>& blas = gpu::blas<T>();
  const std::int64_t n = solve.n;
  harness.require_time(solve.gpu_seconds + (solve.diagonal_on_host
                                                ? HostSolver<T>::estimate_seconds(solve.tile, n)
                                                : 0));

  const gpu::Buffer<T> l_memory(n * n);
  const gpu::Buffer<T> x_memory(n * n);
  const MatrixView<T> l{l_memory.data(), n, n};
  const MatrixView<T> x{x_memory.data(), n, n};
  const RandomReals<T> b{{harness.seed(), 1}};
  gpu::fill(l_memory, Triangle<T>{{{harness.seed(), 0}}, n});
  const auto measure = [&](auto once, const std::function<void()>& poison = {}) {
    return harness.measure(each_repeat([&](StreamRef) { once(); }), {.most_samples = 15},
                           {.reset = [&] { gpu::fill(x_memory, b); }, .poison = poison});
  };

  if (solve.kernel == TrsmKernel::vendor)
    return check_residual(measure([&] { blas.solve_lower(l, x); }), l, x_memory, b);
  if (solve.kernel == TrsmKernel::gemm) {
    const gpu::Buffer<T> product(n * n);
    const MatrixView<T> left = l.column_block(0, solve.gemm_depth());
    const MatrixView<T> right = x.row_block(0, solve.gemm_depth());
    const Timing timing = measure([&] { blas.multiply(1, left, right, 0, {product.data(), n, n}); },
                                  [&] { product.poison(); });
    return {timing, check_product(left, right, {product.data(), n, n}, harness.seed())};
  }

  const TiledSolver tiled(solve.tile, n);
  std::optional<HostSolver<T>> on_host;
  if (solve.diagonal_on_host) on_host.emplace(solve.tile, n);
  const Timing timing =
      measure([&] { on_host ? tiled(l, x, *on_host) : tiled(l, x, solve_on_gpu<T>); });
  Outcome outcome = check_residual(timing, l, x_memory, b);
  if (timing.seconds) outcome.metrics.update(tiled.times());
  return outcome;
}

}  // namespace

Outcome run_solve(Harness& harness, const Solve& solve) {
  return (solve.type == Arithmetic::fp32 ? run<float> : run<double>)(harness, solve);
}

}  // namespace gpubench

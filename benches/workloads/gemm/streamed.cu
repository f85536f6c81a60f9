// An fp64 product whose matrices stay on the host. The next panel is uploaded while one is
// multiplied, and the previous tile of C is downloaded while the next is computed.
#include <cmath>

#include "benches/workloads/common/product_check.cuh"
#include "benches/workloads/gemm/product.hpp"
#include "common/gpu/pinned_buffer.hpp"
#include "common/gpu/stream.hpp"
#include "common/gpu/vendor_math.hpp"

namespace gpubench {
namespace {

using Matrix = MatrixView<double>;

/// Device memory that one stream fills and another empties.
struct Slot {
  explicit Slot(std::int64_t size) : memory(size) {}

  gpu::Buffer<double> memory;
  gpu::Event filled;
  gpu::Event emptied;
};

class Streamer {
 public:
  explicit Streamer(StreamedTiles tiles) : tiles_(tiles) {}

  void multiply(Matrix a, Matrix b, Matrix c) {
    // The upload stream waits for this event, or its copies could start before the timer does.
    started_.record();
    gpu::stream_wait(inward_.handle(), started_);
    for (std::int64_t column = 0; column < c.columns; column += tiles_.side) {
      for (std::int64_t row = 0; row < c.rows; row += tiles_.side) {
        multiply_tile(a.row_block(row, tiles_.side), b.column_block(column, tiles_.side),
                      c.block(row, column, tiles_.side, tiles_.side));
      }
    }
    for (const Slot& slot : sums_) gpu::stream_wait(nullptr, slot.emptied);
  }

 private:
  void multiply_tile(Matrix a, Matrix b, Matrix c) {
    const Slot& tile = sums_.at(tiles_done_++ % 2);
    const Matrix sums{tile.memory.data(), c.rows, c.columns};
    gpu::stream_wait(nullptr, tile.emptied);
    for (std::int64_t k = 0; k < a.columns; k += tiles_.depth) {
      const Slot& panels = panels_.at(panels_done_++ % 2);
      const std::int64_t depth = std::min(tiles_.depth, a.columns - k);
      const Matrix left{panels.memory.data(), c.rows, depth};
      const Matrix right{panels.memory.data() + panels.memory.size() / 2, depth, c.columns};
      gpu::stream_wait(inward_.handle(), panels.emptied);
      gpu::copy_async(left, a.column_block(k, depth), inward_.handle());
      gpu::copy_async(right, b.row_block(k, depth), inward_.handle());
      panels.filled.record(inward_.handle());
      gpu::stream_wait(nullptr, panels.filled);
      blas_.multiply(1, left, right, k == 0 ? 0 : 1, sums);
      panels.emptied.record();
    }
    tile.filled.record();
    gpu::stream_wait(outward_.handle(), tile.filled);
    gpu::copy_async(c, sums, outward_.handle());
    tile.emptied.record(outward_.handle());
  }

  const gpu::Blas<double>& blas_ = gpu::blas<double>();
  StreamedTiles tiles_;
  std::array<Slot, 2> sums_{Slot(tiles_.side * tiles_.side), Slot(tiles_.side* tiles_.side)};
  std::array<Slot, 2> panels_{Slot(2 * tiles_.side * tiles_.depth),
                              Slot(2 * tiles_.side * tiles_.depth)};
  gpu::Stream inward_{gpu::Stream::kIndependent};
  gpu::Stream outward_{gpu::Stream::kIndependent};
  gpu::Event started_;
  std::int64_t tiles_done_ = 0;
  std::int64_t panels_done_ = 0;
};

}  // namespace

Outcome run_streamed(Harness& harness, const Product& product) {
  const std::int64_t n = product.n;
  Streamer streamer(StreamedTiles::within(product.memory_limit, n));
  const gpu::PinnedBuffer<double> a(n * n);
  const gpu::PinnedBuffer<double> b(n * n);
  const gpu::PinnedBuffer<double> c(n * n);
  gpu::fill(a, product.input(harness.seed(), 0));
  gpu::fill(b, product.input(harness.seed(), 1));
  const auto view = [n](const gpu::PinnedBuffer<double>& memory) {
    return Matrix{memory.data(), n, n};
  };
  const Timing timing = product.measure(
      harness, [&] { streamer.multiply(view(a), view(b), view(c)); },
      [&] { gpu::fill(c, gpu::Constant<double>{NAN}); });
  return {timing, check_product(view(a), view(b), view(c), harness.seed())};
}

}  // namespace gpubench

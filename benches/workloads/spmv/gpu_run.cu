#include <functional>
#include <memory>

#include "benches/workloads/spmv/gpu_kernels.cuh"
#include "benches/workloads/spmv/kernels.hpp"
#include "common/gpu/buffer.hpp"
#include "common/gpu/launch.cuh"
#include "common/gpu/stream.hpp"
#include "common/gpu/vendor_math.hpp"

namespace gpubench {
namespace {

using Product = std::function<void(gpu::StreamHandle)>;

/// Reads zeros, and so fills the cache with lines that need not be written back.
__global__ void evict_kernel(gpu::Words<128>* zeros) {
  if (gpu::sum_of_words(zeros[gpu::thread_index()]) != 0) zeros->word[0] = 0;
}

template <class T>
class DeviceProblem {
 public:
  explicit DeviceProblem(SparseProblem& problem)
      : host_(problem.matrix()),
        row_starts_(host_.row_starts),
        column_of_(host_.column_of),
        values_(problem.values<T>()),
        x_(problem.x<T>()),
        y_(host_.rows) {}

  [[nodiscard]] const gpu::Buffer<T>& y() const { return y_; }

  /// Each makes one form of the kernel ready to launch.
  [[nodiscard]] std::vector<std::function<Product()>> set_ups(SpmvKernel kernel) const {
    constexpr std::int64_t kMostWarpBlocks = 1 << 22;
    switch (kernel) {
      case SpmvKernel::thread:
        return {[this] {
          return plain(row_per_thread_kernel<T>, divide_up(host_.rows, kSpmvThreads));
        }};
      case SpmvKernel::warp:
        return {[=, this] {
          return plain(row_per_warp_kernel<T>,
                       std::min(divide_up(host_.rows, kSpmvThreads / 32), kMostWarpBlocks));
        }};
      case SpmvKernel::balanced:
        return {[this] { return balanced<Balance<256, 8>>(); },
                [this] { return balanced<Balance<256, 4>>(); },
                [this] { return balanced<Balance<512, 8>>(); }};
      default: break;
    }
    std::vector<std::function<Product()>> algorithms;
    algorithms.reserve(gpu::kVendorSpmvAlgorithms);
    for (int i = 0; i < gpu::kVendorSpmvAlgorithms; ++i)
      algorithms.emplace_back([=, this] { return gpu::vendor_spmv(i, a(), x_.data(), y_.data()); });
    return algorithms;
  }

 private:
  [[nodiscard]] CsrView<T> a() const {
    return {host_.rows,         host_.columns,     host_.row_starts.back(),
            row_starts_.data(), column_of_.data(), values_.data()};
  }

  Product plain(void (*kernel)(CsrView<T>, const T*, T*), std::int64_t blocks) const {
    return [=, this](gpu::StreamHandle stream) {
      gpu::launch(kernel, {blocks, kSpmvThreads, 0, stream}, a(), x_.data(), y_.data());
    };
  }

  template <class B>
  [[nodiscard]] Product balanced() const {
    struct Plan {
      explicit Plan(const std::vector<Piece>& cut) : pieces(cut) { arrivals.clear(); }

      gpu::Buffer<Piece> pieces;
      gpu::Buffer<T> sums{pieces.size()};
      gpu::Buffer<unsigned> arrivals{pieces.size()};
    };
    const auto plan = std::make_shared<Plan>(cut_into_pieces(host_, B::kRows, B::kEntries));
    return [=, this](gpu::StreamHandle stream) {
      gpu::launch(balanced_kernel<T, B>, {plan->pieces.size(), B::kThreads, 0, stream}, a(),
                  x_.data(), y_.data(), plan->pieces.data(),
                  {plan->sums.data(), plan->arrivals.data()});
    };
  }

  const Csr& host_;
  gpu::Buffer<int> row_starts_;
  gpu::Buffer<int> column_of_;
  gpu::Buffer<T> values_;
  gpu::Buffer<T> x_;
  gpu::Buffer<T> y_;
};

template <class T>
Outcome measure(Harness& harness, SparseProblem& problem, const SpmvRun& run) {
  const DeviceProblem<T> on_device(problem);
  const gpu::Grid sweep{divide_up(run.eviction_bytes, 16 * kSpmvThreads), kSpmvThreads};
  const gpu::Buffer<gpu::Words<128>> zeros(sweep.blocks * sweep.threads);
  Reset evict;
  if (run.eviction_bytes > 0) {
    zeros.clear();
    evict = [&] { gpu::launch(evict_kernel, sweep, zeros.data()); };
  }

  const auto set_ups = on_device.set_ups(run.kernel);
  std::vector<Product> products;
  std::vector<Launch> launches;
  for (const auto& set_up : set_ups) {
    const Product& product = products.emplace_back(set_up());
    launches.push_back(run.products_per_repeat > 1 ? gpu::replayed(run.products_per_repeat, product)
                                                   : each_repeat([product] { product(nullptr); }));
  }
  const std::size_t best = harness.fastest(launches, evict);

  on_device.y().poison();
  const Timing timing = harness.measure(launches[best], {.most_samples = 15}, evict);
  Outcome outcome(timing, problem.check(on_device.y().download()));
  if (timing.seconds && run.kernel >= SpmvKernel::balanced) {
    // A second time, now that the library and its kernels are loaded.
    outcome.metrics.set("setup_seconds",
                        gpu::wall_seconds([&] { products.push_back(set_ups[best]()); }));
  }
  return outcome;
}

}  // namespace

Outcome run_on_gpu(Harness& harness, SparseProblem& problem, const SpmvRun& run) {
  return (run.type == Arithmetic::fp32 ? measure<float> : measure<double>)(harness, problem, run);
}

}  // namespace gpubench

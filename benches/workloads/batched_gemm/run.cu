#include <algorithm>
#include <limits>
#include <memory>

#include "benches/workloads/batched_gemm/batch.hpp"
#include "benches/workloads/batched_gemm/kernels.cuh"
#include "common/gpu/launch.cuh"
#include "common/gpu/pinned_buffer.hpp"
#include "common/gpu/stream.hpp"
#include "common/gpu/vendor_math.hpp"

namespace gpubench {
namespace {

/// One way to do the batch. `plan` does all that depends on the shapes alone.
struct Method {
  std::function<void()> plan;
  std::function<void()> multiply;
};

__global__ void reorder_kernel(DeviceBatch batch, const int* places, double** sorted) {
  const std::int64_t i = gpu::thread_index();
  if (i >= batch.count) return;
  sorted[places[i]] = batch.a[i];
  sorted[places[i] + batch.count] = batch.b[i];
  sorted[places[i] + 2 * batch.count] = batch.c[i];
}

bool needs_64_bit_offsets(Shape shape) {
  Elements elements;
  elements.add(shape);
  return std::max({elements.a, elements.b, elements.c}) > std::numeric_limits<int>::max();
}

/// All methods start with the shapes on the host, and the operands on the device.
class Methods {
 public:
  Methods(const std::vector<Shape>& shapes, const Operands& operands, const Device& device)
      : shapes_(shapes), operands_(operands), sms_(device.reported.multiprocessors) {
    std::ranges::copy(shapes_, pinned_shapes_.data());
  }

  [[nodiscard]] std::vector<Method> candidates(const BatchJob& job) const {
    if (job.kernel == BatchKernel::vendor) return vendor_methods();
    const bool splits = job.kernel == BatchKernel::grouped && needs_split_k();
    const auto own = [&]<class Unit>(std::type_identity<Unit>) {
      if constexpr (Unit::kLanes == kBatchThreads) {
        if (splits) return split_k<Unit>();
      }
      return job.kernel == BatchKernel::block ? block_per_product<Unit>() : grouped<Unit>();
    };
    std::vector<Method> methods;
    // Only large products make a batch slow, and the largest tile suits them, so skip the others.
    if (!job.is_long && !splits) {
      methods.push_back(own(std::type_identity<WarpProduct<16, 16>>()));
      methods.push_back(own(std::type_identity<WarpProduct<16, 8>>()));
    }
    if (!job.is_long) methods.push_back(own(std::type_identity<BlockProduct<32>>()));
    methods.push_back(own(std::type_identity<BlockProduct<64>>()));
    return methods;
  }

 private:
  [[nodiscard]] DeviceBatch on_device() const { return operands_.on_device(device_shapes_.data()); }

  void upload_shapes() const {
    gpu::copy_async(device_shapes_.data(), pinned_shapes_.data(), device_shapes_.bytes());
  }

  template <class Unit>
  [[nodiscard]] Method block_per_product() const {
    return {[this] { upload_shapes(); },
            [this] {
              gpu::launch(block_per_product_kernel<Unit>,
                          {count_, kBatchThreads, Unit::kSharedBytes}, on_device());
            }};
  }

  template <class Unit>
  [[nodiscard]] std::int64_t resident_blocks() const {
    return sms_ * gpu::prepare(grouped_kernel<Unit>, {1, kBatchThreads, Unit::kSharedBytes});
  }

  template <class Unit>
  [[nodiscard]] std::int64_t group_count() const {
    constexpr std::int64_t kWaves = 4;
    // HIP counts a grid's threads in 32 bits.
    constexpr std::int64_t kMostGroups = 1 << 24;
    if (Unit::kLanes < kBatchThreads) return kWaves * resident_blocks<Unit>();
    // With one tile per group, a product's tiles run concurrently and share its operands in L2.
    return std::min(piece_starts(shapes_, whole_tile(Unit::kSide)).back(), kMostGroups);
  }

  template <class Unit>
  [[nodiscard]] Method grouped() const {
    const std::int64_t groups = group_count<Unit>();
    const gpu::Grid planners{divide_up(count_, kPlanThreads), kPlanThreads};
    const auto work = std::make_shared<gpu::Buffer<std::int64_t>>(planners.blocks);
    const auto cuts = std::make_shared<gpu::Buffer<Cut>>(groups + 1);
    return {[=, this] {
              upload_shapes();
              gpu::launch(weigh_kernel<Unit>, planners, on_device(), work->data());
              gpu::launch(cut_kernel<Unit>, planners, on_device(), work->data(), groups,
                          cuts->data());
            },
            [=, this] {
              gpu::launch(grouped_kernel<Unit>, {groups, kBatchThreads, Unit::kSharedBytes},
                          on_device(), cuts->data());
            }};
  }

  /// The split-K depth that spreads the batch evenly over the resident blocks. Below kLeast, the
  /// atomic additions to C would dominate.
  template <class Unit>
  [[nodiscard]] std::int64_t even_depth() const {
    constexpr int kSlice = 16;
    constexpr std::int64_t kLeast = 256;
    const std::int64_t slices = piece_starts(shapes_, {Unit::kSide, Unit::kSide, kSlice}).back();
    return std::max(divide_up(slices, resident_blocks<Unit>()) * kSlice, kLeast);
  }

  /// Whether one tile's k is so long that it would finish long after the rest of the batch.
  [[nodiscard]] bool needs_split_k() const {
    return std::ranges::max(shapes_, {}, &Shape::k).k > 2 * even_depth<BlockProduct<64>>();
  }

  template <class Unit>
  [[nodiscard]] Method split_k() const {
    const auto depth = static_cast<int>(std::min<std::int64_t>(even_depth<Unit>(), kLargestSide));
    const auto starts = std::make_shared<std::vector<std::int64_t>>();
    const auto device_starts = std::make_shared<gpu::Buffer<std::int64_t>>(count_ + 1);
    return {[=, this] {
              upload_shapes();
              *starts = piece_starts(shapes_, {Unit::kSide, Unit::kSide, depth});
              gpu::copy_async(device_starts->data(), starts->data(), device_starts->bytes());
            },
            [=, this] {
              operands_.c().clear();
              gpu::launch(split_k_kernel<Unit>, {starts->back(), kBatchThreads, Unit::kSharedBytes},
                          on_device(), depth, device_starts->data());
            }};
  }

  /// Multiplies `count` products of one shape in one strided call, beginning at `start`.
  void multiply_strided(Shape shape, Elements start, int count) const {
    gpu::special_products().multiply_strided({operands_.a().data() + start.a, shape.m, shape.k},
                                             {operands_.b().data() + start.b, shape.k, shape.n},
                                             {operands_.c().data() + start.c, shape.m, shape.n},
                                             count);
  }

  /// A call for each product lets cuBLAS choose a kernel for each, which pays for large ones.
  [[nodiscard]] Method vendor_loop() const {
    return {[] {},
            [this] {
              Elements start;
              for (const Shape shape : shapes_) {
                multiply_strided(shape, start, 1);
                start.add(shape);
              }
            }};
  }

  [[nodiscard]] std::vector<Method> vendor_methods() const {
    const gpu::SpecialProducts& library = gpu::special_products();
    const auto multiply = [&library, this](const ShapeGroups& groups, double* const* a) {
      library.multiply_grouped({static_cast<int>(groups.members.size()), groups.m.data(),
                                groups.n.data(), groups.k.data(), groups.members.data(), a,
                                a + count_, a + 2 * count_});
    };
    const Shape first = shapes_.front();
    if (std::ranges::count(shapes_, first) == count_)
      return {{[] {}, [=, this] { multiply_strided(first, {}, count_); }}};
    // The grouped call is made for small products, and is not trusted with 64-bit offsets.
    if (std::ranges::any_of(shapes_, needs_64_bit_offsets)) return {vendor_loop()};

    // One group per product needs no planning, since cuBLAS takes the shapes as they are given.
    const auto singles = std::make_shared<ShapeGroups>();
    for (const auto [m, n, k] : shapes_) {
      singles->m.push_back(m);
      singles->n.push_back(n);
      singles->k.push_back(k);
      singles->members.push_back(1);
    }
    const auto groups = std::make_shared<ShapeGroups>();
    const auto places = std::make_shared<gpu::PinnedBuffer<int>>(count_);
    const auto sorted = std::make_shared<gpu::Buffer<double*>>(3 * count_);
    std::vector<Method> methods{{[] {}, [=, this] { multiply(*singles, on_device().a); }},
                                {[=, this] {
                                   groups->sort(shapes_, places->data());
                                   gpu::launch(reorder_kernel,
                                               {divide_up(count_, kBatchThreads), kBatchThreads},
                                               on_device(), places->data(), sorted->data());
                                 },
                                 [=] { multiply(*groups, sorted->data()); }}};
    constexpr std::int64_t kLargeElements = 1 << 18;
    if (operands_.a().size() + operands_.b().size() + operands_.c().size() >
        kLargeElements * count_)
      methods.push_back(vendor_loop());
    return methods;
  }

  const std::vector<Shape>& shapes_;
  const Operands& operands_;
  std::int64_t sms_;
  int count_ = static_cast<int>(shapes_.size());
  gpu::PinnedBuffer<Shape> pinned_shapes_{count_};
  gpu::Buffer<Shape> device_shapes_{count_};
};

}  // namespace

Outcome run_batch(Harness& harness, const Device& device, const std::vector<Shape>& shapes,
                  const BatchJob& job) {
  const Operands operands(shapes, harness.seed());
  const Methods methods(shapes, operands, device);
  std::vector<Launch> launches;
  for (const Method& method : methods.candidates(job)) {
    method.plan();
    gpu::wait_for_device();
    // Synchronising keeps a batch's planning from overlapping the previous batch's kernels.
    launches.push_back(each_repeat([=](StreamRef) {
      if (job.plans_each_time) method.plan();
      method.multiply();
      if (job.plans_each_time) gpu::wait_for_device();
    }));
  }
  const auto poison = [&] { operands.c().poison(); };
  // A long batch uses `reset`, which skips calibration and the warm-up before each set of samples.
  const Untimed untimed = job.is_long ? Untimed{.reset = poison} : Untimed{.poison = poison};
  const std::size_t best = harness.fastest(launches, {.reset = untimed.reset});
  const Timing timing = harness.measure(launches[best], {.most_samples = 15}, untimed);
  return {timing, operands.check()};
}

}  // namespace gpubench

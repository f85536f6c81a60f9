#include <algorithm>
#include <limits>
#include <memory>

#include "benches/workloads/batched_gemm/kernels.cuh"
#include "benches/workloads/batched_gemm/problem.hpp"
#include "common/gpu/arrays.cuh"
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

/// Where all methods start: shapes on the host, and matrices and pointers to them on the device.
class Operands {
 public:
  explicit Operands(const BatchProblem& problem)
      : shapes_(problem.shapes),
        a_(problem.starts.back().a),
        b_(problem.starts.back().b),
        c_(problem.starts.back().c),
        pointers_(pointers_to(problem.starts)) {
    gpu::fill(a_, problem.a);
    gpu::fill(b_, problem.b);
    std::ranges::copy(shapes_, pinned_shapes_.data());
  }

  [[nodiscard]] const gpu::Buffer<double>& c() const { return c_; }

  [[nodiscard]] std::vector<Method> methods(BatchKernel kernel, const Device& device) const {
    if (kernel == BatchKernel::vendor) return vendor_methods();
    const auto own = [&]<class Unit>(std::type_identity<Unit>) {
      return kernel == BatchKernel::block ? block_per_product<Unit>() : grouped<Unit>(device);
    };
    return {own(std::type_identity<WarpProduct<16, 16>>()),
            own(std::type_identity<WarpProduct<16, 8>>()),
            own(std::type_identity<BlockProduct<32>>()),
            own(std::type_identity<BlockProduct<64>>())};
  }

 private:
  [[nodiscard]] std::vector<double*> pointers_to(const std::vector<Elements>& starts) const {
    std::vector<double*> pointers(3 * count_);
    for (int i = 0; i < count_; ++i) {
      pointers[i] = a_.data() + starts[i].a;
      pointers[i + count_] = b_.data() + starts[i].b;
      pointers[i + 2 * count_] = c_.data() + starts[i].c;
    }
    return pointers;
  }

  [[nodiscard]] DeviceBatch on_device() const {
    double* const* const a = pointers_.data();
    return {count_, device_shapes_.data(), a, a + count_, a + 2 * count_};
  }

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
  [[nodiscard]] std::int64_t group_count(const Device& device) const {
    constexpr std::int64_t kWaves = 4;
    const int per_sm = gpu::prepare(grouped_kernel<Unit>, {1, kBatchThreads, Unit::kSharedBytes});
    if (Unit::kLanes < kBatchThreads) return kWaves * device.reported.multiprocessors * per_sm;
    // With a group for each tile, those of a product run at once and share its operands in L2.
    std::int64_t tiles = 0;
    for (const Shape shape : shapes_)
      tiles += divide_up(shape.m, Unit::kSide) * divide_up(shape.n, Unit::kSide);
    return tiles;
  }

  template <class Unit>
  [[nodiscard]] Method grouped(const Device& device) const {
    const std::int64_t groups = group_count<Unit>(device);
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

  [[nodiscard]] std::vector<Method> vendor_methods() const {
    const gpu::SpecialProducts& library = gpu::special_products();
    const auto multiply = [&library, this](const ShapeGroups& groups, double* const* a) {
      library.multiply_grouped({static_cast<int>(groups.members.size()), groups.m.data(),
                                groups.n.data(), groups.k.data(), groups.members.data(), a,
                                a + count_, a + 2 * count_});
    };
    const Shape first = shapes_.front();
    if (std::ranges::count(shapes_, first) == count_) {
      return {{[] {},
               [=, &library, this] {
                 library.multiply_strided({a_.data(), first.m, first.k},
                                          {b_.data(), first.k, first.n},
                                          {c_.data(), first.m, first.n}, count_);
               }}};
    }

    // A group for each product needs no planning: the shapes are given in the form that it takes.
    const auto singles = std::make_shared<ShapeGroups>();
    for (const auto [m, n, k] : shapes_) {
      singles->m.push_back(m);
      singles->n.push_back(n);
      singles->k.push_back(k);
      singles->members.push_back(1);
    }
    const auto groups = std::make_shared<ShapeGroups>();
    const auto places = std::make_shared<gpu::PinnedBuffer<int>>(count_);
    const auto sorted = std::make_shared<gpu::Buffer<double*>>(pointers_.size());
    return {{[] {}, [=, this] { multiply(*singles, pointers_.data()); }},
            {[=, this] {
               groups->sort(shapes_, places->data());
               gpu::launch(reorder_kernel, {divide_up(count_, kBatchThreads), kBatchThreads},
                           on_device(), places->data(), sorted->data());
             },
             [=] { multiply(*groups, sorted->data()); }}};
  }

  const std::vector<Shape>& shapes_;
  int count_ = static_cast<int>(shapes_.size());
  gpu::Buffer<double> a_;
  gpu::Buffer<double> b_;
  gpu::Buffer<double> c_;
  gpu::Buffer<double*> pointers_;
  gpu::PinnedBuffer<Shape> pinned_shapes_{count_};
  gpu::Buffer<Shape> device_shapes_{count_};
};

}  // namespace

Outcome run_batch(Harness& harness, const Device& device, const BatchProblem& problem,
                  BatchKernel kernel, bool plans_each_time) {
  const Operands batch(problem);
  std::vector<Launch> launches;
  for (const Method& method : batch.methods(kernel, device)) {
    method.plan();
    gpu::wait_for_device();
    // The wait keeps one batch's planning from hiding behind the products of the one before.
    launches.push_back(each_repeat([=] {
      if (plans_each_time) method.plan();
      method.multiply();
      if (plans_each_time) gpu::wait_for_device();
    }));
  }
  const std::size_t best = harness.fastest(launches);
  const Timing timing = harness.measure(launches[best], {.most_samples = 15},
                                        {.poison = [&] { batch.c().poison(); }});

  const gpu::Buffer expected(problem.expected);
  const double depth = std::ranges::max(problem.shapes, {}, &Shape::k).k;
  const double tolerance = std::numeric_limits<double>::epsilon() * depth * depth;
  return {timing, gpu::check_near("every element of every product, against Eigen's", batch.c(),
                                  gpu::Repeating(expected), tolerance)};
}

}  // namespace gpubench

#include <gpubench.hpp>

#include "common/gpu/stream.hpp"
#include "tests/support/on_gpu.hpp"

namespace gpubench::testing {
namespace {

using TracedCalls = OnGpu;

__global__ void write_ones(int* data, std::int64_t count) {
  for (auto i = gpu::thread_index(); i < count; i += gpu::thread_count()) data[i] = 1;
}

/// Writes the first `written` of 2^20 elements, in a stream that is not ordered with the harness's.
Benchmark writing(std::int64_t written) {
  const auto run = [written](Harness& harness) {
    const gpu::Buffer<int> data(1 << 20);
    const std::array outputs{WordLayout({data.data(), 4, {data.size()}, {4}})};
    const gpu::Stream other(gpu::Stream::kIndependent);
    const Call call = [&](StreamRef /*stream*/) {
      gpu::launch(write_ones, {1024, 256, 0, other.handle()}, data.data(), written);
    };
    const Timing timing =
        harness.measure_calls(call, Cache::cold, {.poison = [&] { gpu::poison(outputs); }});
    return Outcome(timing, gpu::check_written(outputs, [&] { call({}); }));
  };
  return {.name = "writing", .plan = [run](const Device& device, const Fields& /*params*/) {
            Case result = case_of(device, {.bytes = 4 << 20});
            result.run = run;
            return result;
          }};
}

TEST_F(TracedCalls, CountAnotherStreamAndFailOneUnwrittenElement) {
  if (!device.reported.arch.starts_with("sm_")) GTEST_SKIP() << "tracing needs CUPTI";
  const Result row = run(writing(1 << 20), {}).front();
  ASSERT_EQ(row.status, Status::passed) << row.reason.value_or("");
  EXPECT_THAT(row.kernels.value().at(0).name, HasSubstr("write_ones"));
  EXPECT_EQ(run(writing((1 << 20) - 1), {}).front().check.value().mismatches, 1);
}

}  // namespace
}  // namespace gpubench::testing

// The workloads of linear algebra, on sizes that fit no tile.
#include <fmt/format.h>

#include "benches/list.hpp"
#include "tests/support/on_gpu.hpp"
#include "tests/support/scratch_file.hpp"

namespace gpubench::testing {
namespace {

using Workloads = OnGpu;

TEST_F(Workloads, TrsmTakesTilesThatDoNotDivideN) {
  for (const Result& row :
       run_passing(trsm_benchmark(), {{"n", {"1,65,1001"}}, {"tile", {"17,200"}}}))
    EXPECT_EQ(row.metrics.has("diagonal_seconds"), row.value && row.params.has("tile")) << row.id;
}

TEST_F(Workloads, TasksTakeTilesThatDoNotDivideN) {
  run_passing(tasks_benchmark(), {{"n", {"1,333"}}, {"tile", {"21,100"}}});
}

TEST_F(Workloads, BatchesTakeAnyMixOfShapes) {
  run_passing(batched_gemm_benchmark(),
              {{"shapes", {"all"}}, {"max-size", {"1,77"}}, {"count", {"1,3001"}}});
  const ScratchFile file("m,n,k,count\n1,1,1,2000\n1001,700,3,1\n2,3,4096,2\n513,1,65,9\n");
  run_passing(batched_gemm_benchmark(), {{"shapes", {file.path()}}});
}

TEST_F(Workloads, BatchesTakeLongSides) {
  // Many tiles in one product; long sums in few tiles; and each among small products.
  for (const char* list : {"3,128256,40", "128256,5,33", "70,3,500001", "1,1,20000000",
                           "m,n,k,count\n2,2,2,1500\n3001,2050,9,1\n2,2,2,1500\n4100,70,300,2",
                           "m,n,k,count\n2,2,2,1500\n65,33,53248,2"}) {
    const ScratchFile file(list);
    run_passing(batched_gemm_benchmark(), {{"shapes", {file.path()}}});
  }
}

TEST_F(Workloads, BatchesTakeMatricesOfOver2To31Elements) {
  if (device.free_bytes() < std::int64_t{20} << 30) GTEST_SKIP() << "it needs 20 GiB";
  // A, B and C in turn, each with a product behind it.
  for (const char* list :
       {"47000,2,47000\n3,3,3", "2,47000,47000\n3,3,3", "47000,47000,2\n3,3,3"}) {
    const ScratchFile file(list);
    run_passing(batched_gemm_benchmark(),
                {{"shapes", {file.path()}}, {"plan", {"reused"}}, {"kernel", {"grouped,vendor"}}});
  }
}

TEST_F(Workloads, FactorTakesEveryN) {
  run_passing(factor_benchmark(),
              {{"type", {"all"}}, {"n", {"1..64"}}, {"count", {"1003"}}, {"kernel", {"on-chip"}}});
  run_passing(factor_benchmark(), {{"type", {"all"}}, {"n", {"1,2,33"}}, {"count", {"1,1003"}}});
}

TEST_F(Workloads, GemmTakesOddSizesThresholdsAndLimits) {
  run_passing(gemm_benchmark(), {{"n", {"1,77,1001"}}, {"threshold", {"0,0.9,1e30"}}});
  run_passing(gemm_benchmark(),
              {{"n", {"1,1001"}}, {"memory-limit", {"3MB,1GB"}}, {"inputs", {"all"}}});
}

}  // namespace
}  // namespace gpubench::testing

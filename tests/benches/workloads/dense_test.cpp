#include <new>

#include "benches/list.hpp"
#include "benches/workloads/common/host_math.hpp"
#include "common/measure/runner.hpp"
#include "tests/support/expect.hpp"
#include "tests/support/fake_gpu.hpp"
#include "tests/support/scratch_file.hpp"

namespace gpubench::testing {
namespace {

Case plan_batch(const std::string& list) {
  const ScratchFile file(list);
  return plan(batched_gemm_benchmark(), card("h100-sxm"), {{"shapes", {file.path()}}}).at(0).body;
}

TEST(BatchedGemm, TakesSidesAsLargeAsMemoryHolds) {
  EXPECT_EQ(plan_batch("16,128256,53248").work, 2.0 * 16 * 128256 * 53248);
  // C alone is most of the memory.
  EXPECT_EQ(plan_batch("90000,90000,1").work, 2.0 * 90000 * 90000);
  EXPECT_THAT(error_message_of([] { return plan_batch("128256,128256,8"); }),
              HasSubstr("the batch needs 126.7 GiB"));
  EXPECT_THAT(error_message_of([] { return plan_batch("m,n,k,count\n2e9,2e9,2e9,1000"); }),
              HasSubstr("the batch needs over 1 EiB"));
  EXPECT_THAT(error_message_of([] {
                return plan(batched_gemm_benchmark(), card("h100-sxm"),
                            {{"shapes", {"equal"}}, {"max-size", {"2000000000"}}});
              }),
              HasSubstr("the batch needs over 1 EiB"));
}

TEST(Factor, IsComparedWithTheVendorOnlyOnAsManyMatrices) {
  const auto over_vendor = [](const std::string& method, const std::string& count) {
    const Device device = card("h100-sxm");
    std::vector<Result> rows;
    for (const PlannedCase& each :
         plan(factor_benchmark(), device,
              {{"method", {method}}, {"op", {"factor"}}, {"n", {"8"}}, {"count", {count}}})) {
      Result& row = rows.emplace_back(planned_result(device, each));
      row.status = Status::passed;
      row.value = each.params.text("kernel") == "vendor" ? 2 : 6;
    }
    factor_benchmark().conclude(rows);
    return as_number(rows.at(0).metrics["over_vendor"]);
  };
  EXPECT_EQ(over_vendor("bidiag", "17"), std::nullopt);
  EXPECT_EQ(over_vendor("bidiag", "16"), 3);
  EXPECT_EQ(over_vendor("qr", "1000"), 3);
}

TEST(HostThreads, CoverTheRangeOnce) {
  for (const std::int64_t count : {0, 1, 1001}) {
    std::vector<int> visits(count);
    host::in_parallel(count, [&](std::int64_t first, std::int64_t length) {
      for (std::int64_t i = first; i < first + length; ++i) ++visits.at(i);
    });
    EXPECT_EQ(visits, std::vector(count, 1));
  }
}

TEST(HostThreads, HandALackOfMemoryToTheCaller) {
  EXPECT_THROW(host::in_parallel(1000, [](std::int64_t, std::int64_t) { throw std::bad_alloc(); }),
               std::bad_alloc);
}

}  // namespace
}  // namespace gpubench::testing

#include "common/measure/row_ids.hpp"

#include "reports/formats/json.hpp"
#include "tests/support/expect.hpp"
#include "tests/support/fake_gpu.hpp"

namespace gpubench::testing {
namespace {

using Texts = std::vector<std::string>;

/// Like `spmv`, it takes files and a generator, and only the generator has a size.
std::vector<PlannedCase> plan_files(const Texts& paths) {
  const Benchmark reader{
      .name = "spmv",
      .axes = {{.name = "matrix",
                .kind = Axis::Kind::path,
                .parse =
                    [](std::string_view text) { return std::vector<Value>{std::string(text)}; }},
               {.name = "rows", .choices = {8}, .applies = only_where("matrix", "stencil")},
               {.name = "type", .choices = {"fp64"}}},
      .plan = [](const Device&, const Fields&) { return Case(); }};
  return plan(reader, card("h200"), {{"matrix", paths}});
}

Texts ids_of(const auto& rows) {
  Texts ids;
  for (const auto& row : rows) ids.push_back(row.id);
  return ids;
}

TEST(RowIds, NameAFileWithoutItsFolder) {
  for (const char* path : {"x.mtx", "./x.mtx", "../x.mtx", "/x.mtx", "/a/b//x.mtx"}) {
    const PlannedCase planned = plan_files({path}).front();
    EXPECT_EQ(planned.id, "spmv/matrix=x.mtx/type=fp64");
    EXPECT_EQ(planned.params.text("matrix"), path);
  }
}

TEST(RowIds, KeepOnlyTheFoldersThatTellFilesApart) {
  EXPECT_THAT(ids_of(plan_files({"/data/a/m/x", "/data/b/m/x", "x", "/data/y"})),
              ElementsAre("spmv/matrix=a/m/x/type=fp64", "spmv/matrix=b/m/x/type=fp64",
                          "spmv/matrix=x/type=fp64", "spmv/matrix=y/type=fp64"));
  EXPECT_THAT(ids_of(plan_files({"/data/stencil", "stencil"})),
              ElementsAre("spmv/matrix=stencil/type=fp64", "spmv/matrix=stencil/rows=8/type=fp64"));
}

TEST(RowIds, OfSavedRunsMatchWhetherOrNotTheyHoldWholePaths) {
  const auto cases = plan_files({"a/x", "/data/b/x", "../y"});
  for (const bool whole_paths : {true, false}) {
    Report saved{.devices = {record_of(card("h200"))}};
    for (const PlannedCase& planned : cases) {
      const std::string whole = "spmv/matrix=" + planned.params.text("matrix") + "/type=fp64";
      saved.results.push_back({.id = whole_paths ? whole : planned.id, .params = planned.params});
    }
    EXPECT_EQ(ids_of(read_report(JsonNode::parse(to_json(saved), "saved")).results), ids_of(cases));
  }
}

}  // namespace
}  // namespace gpubench::testing

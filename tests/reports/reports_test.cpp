#include <algorithm>
#include <random>

#include "benches/list.hpp"
#include "common/measure/runner.hpp"
#include "reports/formats/csv.hpp"
#include "reports/formats/json.hpp"
#include "reports/pages/report_page.hpp"
#include "reports/pages/summary.hpp"
#include "reports/reference/recordings.hpp"
#include "tests/support/expect.hpp"
#include "tests/support/fake_gpu.hpp"

namespace gpubench::testing {
namespace {

Report sample_report(const FakeGpu& gpu = {}) {
  const Device device = card("h100-sxm");
  const Benchmark benchmark =
      fake_benchmark([](std::int64_t n) { return check_one("", 2L, n | 2); });
  FakeBackend backend(gpu);
  return {.devices = {record_of(device)},
          .results = run_cases(device, plan(benchmark, device), backend, {})};
}

Report reread(const std::string& json) { return read_report(JsonNode::parse(json, "saved.json")); }

std::string terminal(const Report& report) { return to_terminal(report_page(report), false); }

std::ptrdiff_t widest_line(const std::string& text) {
  std::ptrdiff_t widest = 0;
  for (const std::string_view line : split(text, '\n')) {
    widest =
        std::max(widest, std::ranges::count_if(line, [](char c) { return (c & 0xc0) != 0x80; }));
  }
  return widest;
}

TEST(Terminal, ShowsTheCardThenMeasuredPeakShareAndCheck) {
  EXPECT_EQ(terminal(sample_report()), R"(NVIDIA H100 80GB HBM3 (sm_90, device 0)
132 SMs at 1980 MHz, 50 MiB cache, 79.18 GiB
memory clock 2619 MHz, data rate 5238 MT/s, bus 5120 bits

fake
n  B/clk/SM    GB/s    peak  share             check
1         -       -  33,454      -             failed [1]
2      64.5  16,727  33,454  50.0% █████·····  passed
3         -       -  33,454      -             failed [1]
theoretical peak: 132 SMs x 128 B/clk x 1980 MHz
[1] device 0 (NVIDIA H100 80GB HBM3): 1 of 1 values are wrong; at index 0, expected 2, got 3
)");
}

TEST(Terminal, ALowerClockBringsTheRatedPeakAlong) {
  EXPECT_THAT(terminal(sample_report({.clock_hz = [](int) { return 1320e6; }})),
              HasSubstr("22,303  75.0% ████████··  1320  33,454"));
}

TEST(Terminal, AHeadlineShowsTheBestOfItsRowsInEitherDirection) {
  const auto description =
      std::make_shared<const Description>(Description{.headlines = {{"Best", "mode=a/"}}});
  const auto headline = [&](const std::string& unit, double scale) {
    std::vector<Result> rows;
    for (const auto& [id, value] :
         {std::pair{"b/mode=a", 2}, {"b/mode=a/n=1", 3}, {"b/mode=ab", 9}}) {
      rows.push_back({.id = id,
                      .benchmark = "b",
                      .status = Status::passed,
                      .value = value * scale,
                      .unit = unit,
                      .description = description});
    }
    return summary_section(rows).columns.at(1).cells.at(0).text;
  };
  EXPECT_EQ(headline("B/s", 1e9), "3.00");
  EXPECT_EQ(headline("s", 1e-9), "2.00");
}

TEST(Terminal, FitsAHundredColumns) {
  const Device device = card("k80");
  Report report{.devices = {record_of(device)}, .results = peak_rows(device)};
  for (const auto& each : plan(banks_benchmark(), device, {{"lanes", {"1000..1031"}}})) {
    report.results.push_back(planned_result(device, each));
  }
  EXPECT_LE(widest_line(terminal(report)), 100);
  EXPECT_LE(widest_line(to_terminal(recorded_page(load_report("h100-sxm")), false)), 100);
}

TEST(Reports, NamesFromAFileStayText) {
  Report report = sample_report();
  report.devices[0].name = "=cmd|'x',\"y\"\n<b>\x1b[2J\xc2\x9b";
  EXPECT_THAT(terminal(report), StartsWith("=cmd|'x',\"y\"?<b>?[2J? (sm_90"));
  EXPECT_THAT(to_markdown(report_page(report)), HasSubstr(R"(=cmd\|'x',"y"?\<b\>?\[2J?)"));
  EXPECT_THAT(to_csv(report), HasSubstr(",\"'=cmd|'x',\"\"y\"\"?<b>?[2J?\","));
}

TEST(Json, ReadsBackWhatItWrote) {
  const std::string json = to_json(sample_report({.throttle_reasons = {"power cap"}}));
  EXPECT_EQ(to_json(reread(json)), json);
}

TEST(Json, RefusesForeignAndNewerFiles) {
  EXPECT_THAT(error_message_of([] { return reread(R"({"benchmarks": []})"); }),
              HasSubstr("not a gpubench"));
  EXPECT_THAT(error_message_of([] { return reread(R"({"schema_version": 2})"); }),
              HasSubstr("a newer"));
}

TEST(Json, ADamagedFileIsShownOrRefusedButNeverCrashes) {
  const std::string whole = to_json(sample_report());
  std::mt19937 random(1);
  int refused = 0;
  for (int trial = 0; trial < 1500; ++trial) {
    std::string damaged = whole;
    const std::size_t at = random() % whole.size();
    if (trial % 10 == 0) damaged.resize(at);
    damaged.replace(at, 1, 1, "019-e\"[{nx"[random() % 10]);
    try {
      const Report report = reread(damaged);
      EXPECT_FALSE((terminal(report) + to_csv(report)).empty());
    } catch (const InputError& error) {
      EXPECT_THAT(error.what(), StartsWith("saved.json: "));
      ++refused;
    }
  }
  EXPECT_GT(refused, 500);
}

TEST(Recordings, ArePassedRunsOfTheirCardAndNameNoMachine) {
  for (const EmbeddedFile& recording : recordings()) {
    const Report report = load_report(std::string(recording.name));
    EXPECT_EQ(report.devices.at(0).card, recording.name);
    EXPECT_EQ(exit_code(report.results), ExitCode::ok);
    EXPECT_FALSE(report.run.host || report.run.planned_for);
    EXPECT_EQ(report.devices.at(0).properties["pci_address"], Value());
    EXPECT_THAT(recorded_page(report).front().title, StartsWith("RECORDED on 20"));
  }
}

TEST(Recordings, AgreeWithTheReferenceRateOfL2InTheTable) {
  for (const EmbeddedFile& recording : recordings()) {
    const Limit l2 = l2_limit_or_reference(card(std::string(recording.name)));
    double best = 0;
    for (const Result& row : load_report(std::string(recording.name)).results) {
      if (row.id.starts_with("cache/mode=read-l2/"))
        best = std::max(best, row.value.value() / l2.at(row.clock_hz).value.value());
    }
    EXPECT_NEAR(best, 1, 0.02) << recording.name;
  }
}

}  // namespace
}  // namespace gpubench::testing

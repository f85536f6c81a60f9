#include "reports/formats/document.hpp"

#include <fmt/format.h>

#include <memory>
#include <utility>

#include "common/base/text.hpp"
#include "reports/formats/csv.hpp"
#include "reports/formats/json.hpp"
#include "reports/pages/labels.hpp"

namespace gpubench {
namespace {

using Verdict = TestCase::Verdict;

TestCase test_of(const Result& row) {
  TestCase test{fmt::format("device {}: {}", row.device, row.benchmark), row.id, Verdict::pass,
                row.reason.value_or("")};
  if (row.status == Status::failed || row.status == Status::suspect)
    test.verdict = Verdict::failure;
  if (row.status == Status::error) test.verdict = Verdict::error;
  if (row.status == Status::skipped || row.status == Status::planned ||
      row.status == Status::unchecked)
    test.verdict = Verdict::skipped;
  if (row.value && !row.reason) {
    const Quantity unit = unit_of(row);
    test.message = fmt::format("{} {}", show(*row.value, unit), unit.label);
  }
  return test;
}

}  // namespace

Document report_document(const Report& report, Page page) {
  Document document{.page = std::move(page),
                    .json = [&report] { return to_json(report); },
                    .csv = [&report] { return to_csv(report); },
                    .code = exit_code(report)};
  for (const Result& row : report.results) document.tests.push_back(test_of(row));
  for (const DeviceRecord& device : report.devices) {
    if (!device.health) continue;
    document.tests.push_back(
        {fmt::format("device {}: smoke", device.index), "health",
         device.health->verdict == Health::Verdict::healthy ? Verdict::pass : Verdict::failure,
         join(device.health->causes, "; ")});
  }
  if (report.run.error)
    document.tests.push_back({"gpubench", "run", Verdict::error, *report.run.error});
  return document;
}

Document findings_document(Section section, std::vector<Fields> rows, std::vector<TestCase> tests,
                           ExitCode code) {
  const auto shared_rows = std::make_shared<const std::vector<Fields>>(std::move(rows));
  return {.page = {section},
          .json = [=] { return findings_json(code, section.notes, *shared_rows); },
          .csv = [=] { return to_csv(*shared_rows); },
          .tests = std::move(tests),
          .code = code};
}

}  // namespace gpubench

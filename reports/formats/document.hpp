// A command's result, in the form that each output format needs.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "common/measure/result.hpp"
#include "reports/pages/page.hpp"
#include "reports/report.hpp"

namespace gpubench {

/// A line in a CI system's view of tests.
struct TestCase {
  enum class Verdict : std::uint8_t { pass, failure, error, skipped };

  std::string suite;
  std::string name;
  Verdict verdict = Verdict::pass;
  std::string message;
};

struct Document {
  Page page;
  std::function<std::string()> json;
  std::function<std::string()> csv;
  std::vector<TestCase> tests;
  ExitCode code = ExitCode::ok;
};

/// `report` must outlive the returned document.
Document report_document(const Report& report, Page page);

/// For `compare` and `fleet`, whose JSON is {"exit_code", "notes", "rows"}.
Document findings_document(Section section, std::vector<Fields> rows, std::vector<TestCase> tests,
                           ExitCode code);

std::string to_junit(const std::vector<TestCase>& tests);

}  // namespace gpubench

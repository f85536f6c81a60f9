#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "common/base/json_input.hpp"
#include "common/base/text.hpp"
#include "reports/formats/document.hpp"

namespace gpubench {
namespace {

using Verdict = TestCase::Verdict;

std::string escape_xml(const std::string& text) {
  std::string escaped;
  for (const char c : printable(valid_utf8(text))) {
    const bool is_markup = c == '<' || c == '>' || c == '&' || c == '"';
    escaped += is_markup ? fmt::format("&#{};", int{c}) : std::string(1, c);
    // XML forbids U+FFFE and U+FFFF. They become U+FFFD.
    if (escaped.ends_with("\xef\xbf\xbe") || escaped.ends_with("\xef\xbf\xbf"))
      escaped.back() = '\xbd';
  }
  return escaped;
}

std::string element(const TestCase& test) {
  constexpr std::array kTags{"", "failure", "error", "skipped"};
  const std::string message = escape_xml(test.message);
  const std::string body =
      test.verdict == Verdict::pass
          ? fmt::format("<system-out>{}</system-out>", message)
          : fmt::format(R"(<{} message="{}"/>)", kTags.at(static_cast<std::size_t>(test.verdict)),
                        message);
  return fmt::format("    <testcase classname=\"{}\" name=\"{}\">{}</testcase>\n",
                     escape_xml(test.suite), escape_xml(test.name), body);
}

}  // namespace

std::string to_junit(const std::vector<TestCase>& tests) {
  std::map<std::string, std::vector<TestCase>> suites;
  for (const TestCase& test : tests) suites[test.suite].push_back(test);

  std::string xml = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"gpubench\">\n";
  for (const auto& [name, cases] : suites) {
    const auto count = [&all = cases](Verdict verdict) {
      return std::ranges::count(all, verdict, &TestCase::verdict);
    };
    xml +=
        fmt::format(R"(  <testsuite name="{}" tests="{}" failures="{}" errors="{}" skipped="{}">)",
                    escape_xml(name), cases.size(), count(Verdict::failure), count(Verdict::error),
                    count(Verdict::skipped)) +
        '\n';
    for (const TestCase& test : cases) xml += element(test);
    xml += "  </testsuite>\n";
  }
  return xml + "</testsuites>\n";
}

}  // namespace gpubench

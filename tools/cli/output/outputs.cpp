#include "tools/cli/output/outputs.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/base/errors.hpp"
#include "common/base/host_memory.hpp"
#include "tools/cli/output/saved_result.hpp"

namespace gpubench {

namespace {

std::string render(const Document& document, Format format) {
  switch (format) {
    case Format::json: return document.json();
    case Format::csv: return document.csv();
    case Format::junit: return to_junit(document.tests);
    default: return to_markdown(document.page);
  }
}

bool measures(const Request& request) {
  using enum Request::Command;
  return request.command == smoke || (request.command == benchmarks && !request.card);
}

}  // namespace

Outputs::Outputs(const Request& request, const Console& console)
    : console_(console), command_(request.command), measures_(measures(request)) {
  std::vector<std::string> in_use = request.arch_tables;
  in_use.insert(in_use.end(), request.files.begin(), request.files.end());
  for (const Selection& selection : request.selections)
    std::ranges::copy(selection.files(), std::back_inserter(in_use));
  for (const auto& [format, path] : request.outputs) {
    if (path == "-") {
      if (on_stdout_) throw InputError("only one format can go to stdout");
      on_stdout_ = format;
      continue;
    }
    const OutputFile& file = files_.emplace(format, path).first->second;
    for (const std::string& other : in_use) {
      if (!file.would_replace(other)) continue;
      throw InputError(fmt::format("--{} would replace {}, which this command also uses",
                                   name_of(format), other));
    }
    protect_measurement(file, format);
    in_use.push_back(path);
  }
}

void Outputs::protect_measurement(const OutputFile& file, Format format) const {
  if (!file.holds_data()) return;
  const std::optional<Format> held = format_of_measurement(file.path());
  // `show` may overwrite a table of the same format, but never JSON, the only complete record.
  const bool renews = command_ == Request::Command::show ? format != Format::json : measures_;
  if (!held || (renews && held == format)) return;
  throw InputError(fmt::format(
      "--{} would replace the measured result in {}, which only a new measurement with --{} may "
      "do; name another file, or remove that one",
      name_of(format), file.path(), name_of(*held)));
}

ExitCode Outputs::write(const Document& document, bool partial) const {
  bool complete = true;
  // Files come first, because a closed pipe on stdout ends the process.
  for (const auto& [format, file] : files_) {
    try {
      const auto text = with_oom_context("writing " + file.path(),
                                         [&, &as = format] { return render(document, as); });
      write_file(file, format, text, partial);
    } catch (const InputError& error) {
      console_.complain(error.what());
      complete = false;
    }
  }
  console_.out << (on_stdout_ ? render(document, *on_stdout_)
                              : to_terminal(document.page, console_.colour));
  if (!console_.out.flush()) console_.complain("cannot write to stdout");
  return complete && console_.out ? document.code : more_severe(document.code, ExitCode::bad_input);
}

void Outputs::write_file(const OutputFile& file, Format format, const std::string& text,
                         bool partial) const {
  if (!partial || !file.holds_data()) {
    file.write(text);
    return;
  }
  const OutputFile beside(file.path() + ".partial");
  protect_measurement(beside, format);
  beside.write(text);
  console_.complain(
      fmt::format("kept {}; the finished rows are in {}", file.path(), beside.path()));
}

}  // namespace gpubench

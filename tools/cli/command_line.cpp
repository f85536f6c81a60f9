#include "tools/cli/command_line.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <filesystem>

#include "common/base/errors.hpp"
#include "common/base/quantities.hpp"
#include "common/base/text.hpp"
#include "tools/cli/environment.hpp"

namespace gpubench {
namespace {

using Command = Request::Command;

constexpr const char* kFooter =
    "Exit codes: 0 passed, 1 wrong result or GPU error, 2 bad usage or file, 3 no usable GPU,\n"
    "4 too slow, 5 inconclusive. Output paths may hold {host} and {job}.";

constexpr const char* kAxisFooter =
    "An axis takes a list (32,128) or a range (0..33). Ranges of sizes and counts double.";

/// Adds an option that passes its text to `use`, and prefixes errors with the option's name.
template <class Use>
CLI::Option* add_option(CLI::App& command, const std::string& flag, const std::string& type,
                        const std::string& help, const Use& use) {
  const auto take = [flag, use](const std::string& text) {
    try {
      if (text.empty() || text.starts_with("--")) throw InputError("a value is missing");
      use(text);
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: {}", flag, error.what()));
    }
  };
  return command.add_option_function<std::string>(flag, take, help)->type_name(type);
}

void add_output(CLI::App& command, Format format, Request& request) {
  add_option(command, "--" + name_of(format), "FILE",
             "Also write this format; - is stdout, in place of the table",
             [format, &request](const std::string& path) {
               if (path.size() > 1 && path.starts_with('-')) throw InputError("a value is missing");
               request.outputs[format] = path == "/dev/stdout" ? "-" : expand_path(path);
             });
}

void add_outputs(CLI::App& command, Request& request) {
  for (const Format format : all_values<Format>()) {
    add_output(command, format, request);
  }
}

void add_arch_table(CLI::App& command, Request& request) {
  command.add_option("--arch-table", request.arch_tables, "Add to or override the built-in table")
      ->type_name("FILE")
      ->allow_extra_args(false);
}

CLI::Option* add_device(CLI::App& command, Request& request) {
  auto* const device = command.add_option_function<std::string>(
      "--device",
      [&request](const std::string& text) {
        request.devices.clear();
        if (lowercase(text) == "all") return;
        for (const Value& index :
             parse_values({.name = "device", .kind = Axis::Kind::index}, {text})) {
          request.devices.push_back(std::get<std::int64_t>(index));
        }
      },
      "Which GPUs (default: 0)");
  return device->type_name("N,...|all");
}

void add_device_options(CLI::App& command, Request& request) {
  auto* const device = add_device(command, request);
  add_option(command, "--for", "CARD", "Run nothing: print peaks and predictions for a known card",
             [&request](const std::string& card) { request.card = card; })
      ->excludes(device);
  add_arch_table(command, request);
}

void add_run_options(CLI::App& command, Settings& settings) {
  add_option(command, "--seed", "N",
             fmt::format("Random seed for the input data (default: {})", settings.seed),
             [&settings](const std::string& text) {
               settings.seed = parse_integer(text);
               if (settings.seed > UINT32_MAX) throw InputError("must be below 2^32");
             });
  add_option(
      command, "--max-time", "TIME",
      fmt::format("Sampling time allowed for each case (default: {}s)", settings.max_seconds),
      [&settings](const std::string& text) {
        settings.max_seconds = parse_seconds(text);
        if (settings.max_seconds == 0) throw InputError("must be more than zero");
      });
  auto* const energy = command.add_flag(
      "--energy", settings.energy, "Add watts and joules, which takes over a second for each case");
  auto* const counters =
      command.add_flag("--counters", settings.counters,
                       "Compare the claimed work with hardware counters, in an untimed pass");
  command
      .add_flag("--profile", settings.profile,
                "Launch each case once, in a named range, for an outside profiler")
      ->excludes(energy, counters);
}

void add_benchmark(CLI::App& app, const Benchmark& benchmark, AxisTexts& given, Request& request) {
  CLI::App& command = *app.add_subcommand(benchmark.name, benchmark.summary);
  command.group("Benchmarks")->footer(kAxisFooter);
  for (const Axis& axis : benchmark.axes) {
    std::vector<std::string>& texts = given[axis.name];
    const std::string help = fmt::format("{} ({})", axis.help, describe_default(axis));
    CLI::Option* const option =
        axis.kind == Axis::Kind::flag
            ? command.add_flag_callback(
                  "--" + axis.name, [&texts] { texts = {"on"}; }, help)
            : command.add_option("--" + axis.name, texts, help)->allow_extra_args(false);
    option->type_name(describe_values(axis))->group("Axes");
  }
  add_outputs(command, request);
  add_device_options(command, request);
  add_run_options(command, request.settings);
  command.callback([&] {
    request.command = Command::benchmarks;
    request.selections.emplace_back(benchmark, given);
  });
}

void add_filter(CLI::App& command, std::span<const Benchmark> benchmarks, BenchmarkFilter& filter) {
  std::vector<std::string> known;
  std::ranges::transform(benchmarks, std::back_inserter(known), &Benchmark::name);
  const auto add = [&](const char* flag, const char* help, std::set<std::string>& names) {
    add_option(command, flag, "NAME,...", help, [known, &names](const std::string& text) {
      for (const std::string_view part : split(text, ',')) {
        const std::string name = lowercase(trim(part));
        if (std::ranges::count(known, name) == 0)
          throw InputError(unknown_name("benchmark", name, known));
        names.insert(name);
      }
    });
  };
  add("--only", "Just these benchmarks", filter.only);
  add("--skip", "All but these benchmarks", filter.skip);
}

void add_threshold(CLI::App& command, double& threshold) {
  add_option(command, "--threshold", "PERCENT",
             fmt::format("The loss that is allowed, beyond a row's variability (default: {:.0f}%)",
                         100 * threshold),
             [&threshold](const std::string& text) { threshold = parse_percent(text); });
}

void add_gpu_count(CLI::App& command, FleetOptions& options) {
  add_option(command, "--gpus", "N|any",
             "GPUs expected per host (default: the most on any host with that card)",
             [&options](const std::string& text) {
               options.hosts_differ = lowercase(text) == "any";
               if (!options.hosts_differ) options.gpus_per_host = parse_integer(text);
               if (options.gpus_per_host == 0) throw InputError("must be more than zero");
             });
}

CLI::App& add_command(CLI::App& app, const char* name, Command command, const char* summary,
                      Request& request) {
  return *app.add_subcommand(name, summary)->group("Commands")->callback([command, &request] {
    request.command = command;
  });
}

void add_gpu_commands(CLI::App& app, std::span<const Benchmark> benchmarks, Request& request) {
  CLI::App& all = add_command(app, "all", Command::benchmarks,
                              "Every microbenchmark, and a summary of the chip", request);
  add_filter(all, benchmarks, request.filter);
  add_outputs(all, request);
  add_device_options(all, request);
  add_run_options(all, request.settings);
  all.callback([benchmarks, &request] {
    request.command = Command::benchmarks;
    for (const Benchmark& benchmark : benchmarks) {
      const bool is_offered =
          !benchmark.is_workload || request.filter.only.contains(benchmark.name);
      if (is_offered && request.filter.takes(benchmark.name))
        request.selections.emplace_back(benchmark, AxisTexts{});
    }
    if (request.selections.empty()) throw InputError("--only and --skip leave no benchmark");
  });

  if (std::ranges::any_of(benchmarks,
                          [](const Benchmark& each) { return !each.description.smoke.empty(); })) {
    CLI::App& smoke = add_command(app, "smoke", Command::smoke,
                                  "Is this GPU healthy? Takes two seconds", request);
    add_outputs(smoke, request);
    add_device(smoke, request);
    add_arch_table(smoke, request);
  }

  CLI::App& device = add_command(app, "device", Command::device,
                                 "The GPU's properties, and each of its peaks", request);
  add_outputs(device, request);
  add_device_options(device, request);
}

void add_file_commands(CLI::App& app, std::span<const Benchmark> benchmarks, Request& request) {
  CLI::App& list = add_command(app, "list", Command::list,
                               "The benchmarks, their axes and the known cards", request);
  add_output(list, Format::json, request);
  add_arch_table(list, request);

  const auto add_file = [&](CLI::App& command, const char* name, const char* help) {
    return command.add_option_function<std::string>(
        name, [&request](const std::string& file) { request.files.push_back(file); }, help);
  };
  CLI::App& show =
      add_command(app, "show", Command::show, "Print or convert a saved result", request);
  add_file(show, "FILE", "A result, or a card with a recorded run (default: h100-sxm)");
  add_filter(show, benchmarks, request.filter);
  add_outputs(show, request);

  CLI::App& compare =
      add_command(app, "compare", Command::compare, "Is NEW slower than BASE?", request);
  add_file(compare, "BASE", "A result, or a card with a recorded run")->required();
  add_file(compare, "NEW", "A result")->required();
  add_threshold(compare, request.compare_threshold);
  add_outputs(compare, request);

  CLI::App& fleet =
      add_command(app, "fleet", Command::fleet, "Which of many GPUs stand out?", request);
  fleet.add_option("FILE", request.files, "Results, usually of smoke")->required();
  add_threshold(fleet, request.fleet.threshold);
  add_gpu_count(fleet, request.fleet);
  add_arch_table(fleet, request);
  add_outputs(fleet, request);
}

/// CLI11 would only say that a misspelt command "was not expected".
void check_command_name(CLI::App& app, const std::string& word) {
  std::vector<std::string> names;
  for (const CLI::App* command : app.get_subcommands({})) names.push_back(command->get_name());
  if (!word.starts_with('-') && std::ranges::count(names, lowercase(word)) == 0) {
    throw InputError(unknown_name("command", word, names));
  }
}

/// Suggests the nearest names for a misspelt option, which CLI11 would only call unexpected.
void check_option_names(const CLI::App& app) {
  for (const CLI::App* command : app.get_subcommands()) {
    std::vector<std::string> names;
    for (const CLI::Option* option : command->get_options()) {
      if (option->nonpositional()) names.push_back(option->get_name());
    }
    for (const std::string& word : command->remaining()) {
      if (word.starts_with("--")) throw InputError(unknown_name("option", word, names));
    }
  }
}

}  // namespace

Request parse_command_line(const std::vector<std::string>& argv,
                           std::span<const Benchmark> benchmarks, const std::string& version) {
  Request request;
  AxisTexts given;
  CLI::App app("GPU microbenchmarks, each verified and beside its theoretical peak.",
               std::filesystem::path(argv.at(0)).filename().string());
  app.ignore_case()->require_subcommand(0, 1)->footer(kFooter);
  app.option_defaults()->ignore_case();
  app.set_version_flag("--version", version);
  for (const Benchmark& benchmark : benchmarks) add_benchmark(app, benchmark, given, request);
  add_gpu_commands(app, benchmarks, request);
  add_file_commands(app, benchmarks, request);
  if (argv.size() < 2 || lowercase(argv[1]) == "help") return {.text = app.help()};

  check_command_name(app, argv[1]);
  try {
    app.parse(std::vector<std::string>(argv.rbegin(), argv.rend() - 1));
  } catch (const CLI::CallForHelp&) {
    return {.text = app.help()};
  } catch (const CLI::CallForVersion&) {
    return {.text = version + '\n'};
  } catch (const CLI::ParseError& error) {
    check_option_names(app);
    throw InputError(fmt::format("{} (see --help)", error.what()));
  }
  if (request.command == Command::print) throw InputError("no command was given (see --help)");
  if (request.command == Command::show && request.files.empty()) request.files = {"h100-sxm"};
  return request;
}

std::vector<std::string> with_default_command(std::vector<std::string> argv,
                                              std::span<const Benchmark> benchmarks) {
  const bool has_command = argv.size() > 1 && (!argv[1].starts_with('-') || argv[1] == "--version");
  if (benchmarks.size() == 1 && !has_command)
    argv.insert(argv.begin() + 1, benchmarks.front().name);
  return argv;
}

bool asks_for_json_on_stdout(const std::vector<std::string>& argv) {
  for (std::size_t i = 1; i < argv.size(); ++i) {
    const bool follows_flag = argv[i] == "-" && lowercase(argv[i - 1]) == "--json";
    if (follows_flag || lowercase(argv[i]) == "--json=-") return true;
  }
  return false;
}

}  // namespace gpubench

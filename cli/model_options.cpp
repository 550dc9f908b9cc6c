#include "cli/model_options.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "linter/platform/machine.h"
#include "linter/platform/worker_process.h"
#include "linter/targets/find_target.h"
#include "linter/text/mapped.h"
#include "linter/text/phrases.h"
#include "linter/text/plain_text.h"
#include "linter/text/user_error.h"

namespace onnxlint::cli {
namespace {

// Without spaces around the items, and without empty ones.
Words split_commas(std::string_view text) {
  Words items;
  for (const std::string_view part : parts_of(text, ",")) {
    if (!trimmed(part).empty()) items.emplace_back(trimmed(part));
  }
  return items;
}

template <class Number>
Number parse_number(std::string_view text, std::string_view expected, Number least = 0) {
  const std::optional<Number> number = number_in<Number>(text);
  if (number && std::isfinite(*number) && *number >= least) return *number;
  throw UserError(fmt::format("expected {}, not {}", expected, quote(text)));
}

void add_contract_options(CommandLine& line, Contract& contract) {
  const auto expect = [](std::optional<std::vector<ExpectedValue>>& side) {
    return [&side](const std::string& text) {
      if (!side) side.emplace();
      for (const std::string& name : split_commas(text)) {
        if (std::ranges::find(*side, name, &ExpectedValue::name) == side->end()) side->push_back({.name = name});
      }
    };
  };
  line.value("--expect-inputs", "NAMES", "The inputs that each model must have", expect(contract.inputs));
  line.value("--expect-outputs", "NAMES", "The outputs that each model must have", expect(contract.outputs));
}

// The name ends at the last `=`, since it may hold one itself.
std::pair<std::string, std::string_view> split_assignment(std::string_view text, std::string_view example) {
  const std::size_t mark = text.rfind('=');
  if (mark == std::string_view::npos || mark == 0)
    throw UserError(fmt::format("expected something like `{}`, not {}", example, quote(text)));
  return {std::string(text.substr(0, mark)), trimmed(text.substr(mark + 1))};
}

std::int64_t parse_size(std::string_view text) {
  return parse_number<std::int64_t>(trimmed(text), "a whole number from 0 up");
}

std::vector<std::int64_t> parse_shape(std::string_view text) {
  if ((text.starts_with('[') && text.ends_with(']')) || (text.starts_with('(') && text.ends_with(')')))
    text = text.substr(1, text.size() - 2);
  if (text.find(",,") != std::string_view::npos) throw UserError("a size is missing between two commas");
  return mapped(parts_of(text, ",x"), parse_size);
}

template <class Given>
void add_once(std::vector<Given>& all, Given given) {
  if (std::ranges::count(all, given.name, &Given::name) > 0)
    throw UserError(fmt::format("{} is given twice", quote(given.name)));
  all.push_back(std::move(given));
}

Workers::Start way_to_start_workers() {
  static constexpr auto ways = std::to_array<std::string_view>({"fork", "spawn"});
  const std::optional<std::string> chosen = environment_variable("ONNXLINT_WORKERS");
  const bool forks = chosen ? find_named("value of ONNXLINT_WORKERS", *chosen, ways) == "fork" : can_fork;
  return forks ? Workers::Start::fork : Workers::Start::spawn;
}

}  // namespace

Linter make_linter(const ModelArguments& arguments) {
  LinterOptions options = arguments.options;
  options.workers.start = way_to_start_workers();
  options.workers.defers_interruption = true;
  return Linter(std::move(options), arguments.sources.paths);
}

void add_config_options(CommandLine& line, ModelArguments& arguments) {
  line.name("--config", "FILE", "Read this configuration, not the nearest one", arguments.options.config_file);
  line.flag("--isolated", "Read no configuration", arguments.options.isolated);
  line.excludes("--isolated", "--config");
}

void add_plugin_options(CommandLine& line, ModelArguments& arguments) {
  line.value("--plugin", "FILE", "Load a plugin, by path or by its installed name; repeatable",
             [&](const std::string& name) { arguments.options.plugins.push_back(parse_name(name)); });
  line.flag("--trust-plugins", "Load the plugins that a discovered configuration names",
            arguments.options.trust_plugins);
}

void add_target_option(CommandLine& line, ModelArguments& arguments) {
  line.value("--target", "NAME[:VERSION]", "A runtime or profile that models must run on; repeatable",
             [&](const std::string& name) {
               find_target(name, ".");  // So that a slip is reported before any configuration is read.
               arguments.options.targets.push_back(name);
             });
}

void add_size_options(CommandLine& line, ModelArguments& arguments) {
  GivenSizes& sizes = arguments.options.sizes;
  line.group("Sizes");
  line.value("--shape", "NAME=SIZES", "An input's shape, as in image=1,3,224,224; repeatable",
             [&sizes](const std::string& text) {
               const auto [name, shape] = split_assignment(text, "image=1,3,224,224");
               add_once(sizes.inputs, {name, parse_shape(shape)});
             });
  line.value("--dim", "NAME=SIZE", "The size of a named dimension; repeatable", [&sizes](const std::string& text) {
    const auto [name, size] = split_assignment(text, "batch=8");
    add_once(sizes.dimensions, {name, parse_size(size)});
  });
}

void add_measured_option(CommandLine& line, ModelArguments& arguments) {
  line.name("--measured", "FILE", "The ranges that onnxlint.measure() recorded on real data",
            arguments.options.measured);
}

void add_rule_options(CommandLine& line, ModelArguments& arguments) {
  line.group("Rules");
  line.value("--select", "RULES", "Ids, categories, `default` or `all`, with commas", [&](const std::string& text) {
    const Words names = split_commas(text);
    if (names.empty()) throw UserError("the list is empty");
    arguments.options.select.insert(arguments.options.select.end(), names.begin(), names.end());
  });
  line.value("--ignore", "RULES", "Turn these rules off", [&](const std::string& text) {
    for (const std::string& name : split_commas(text)) arguments.options.ignore.push_back(name);
  });
  line.value("--fail-on", "LEVEL", "error, warning (the default), note or never",
             [&](const std::string& name) { arguments.options.fail_on = parse_fail_on(name); });
  add_contract_options(line, arguments.options.contract);
  add_target_option(line, arguments);
  line.flag("--skip-weights", "Leave out the checks that read every weight", arguments.options.skip_weights);
  add_plugin_options(line, arguments);
}

void add_model_options(CommandLine& line, ModelArguments& arguments) {
  line.group("Input");
  line.name("--stdin-filename", "NAME", "The path of the model on standard input", arguments.sources.stdin_filename);
  line.name("--data-dir", "DIR", "Where external data lies (default: by the model)", arguments.sources.data_folder);
  add_config_options(line, arguments);
  add_limit_options(line, arguments);
}

void add_limit_options(CommandLine& line, ModelArguments& arguments) {
  line.group("Limits");
  const Limits usual;
  line.value("--time-limit", "SECONDS", fmt::format("For each file; 0 for none (default: {})", usual.seconds),
             [&](const std::string& text) {
               arguments.options.time_limit = parse_number<double>(text, "a number of seconds, or 0 for no limit");
             });
  line.value("--memory-limit", "MIB", fmt::format("For each file; 0 for none (default: {})", usual.mebibytes),
             [&](const std::string& text) {
               arguments.options.memory_limit =
                   parse_number<std::uint64_t>(text, "a whole number of MiB, or 0 for no limit");
             });
}

void add_jobs_option(CommandLine& line, ModelArguments& arguments) {
  unsigned& jobs = arguments.options.workers.count = usable_cores();
  line.value("-j,--jobs", "N", "Files to lint at once (default: the usable cores)",
             [&jobs](const std::string& text) { jobs = parse_number(text, "a whole number from 1 up", 1U); });
}

void add_colour_option(CommandLine& line, ColourChoice& choice) {
  line.value("--color", "WHEN", "auto (the default), always or never", [&choice](const std::string& name) {
    static constexpr auto names = std::to_array<std::string_view>({"auto", "always", "never"});
    choice = static_cast<ColourChoice>(&find_named("value", name, names) - names.data());
  });
}

}  // namespace onnxlint::cli

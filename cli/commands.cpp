#include "cli/commands.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "cli/terminal.h"
#include "linter/text/mapped.h"
#include "linter/text/phrases.h"

namespace onnxlint::cli {
namespace {

struct Command {
  std::string_view name;
  std::string_view operands;
  std::string_view summary;
  ExitCode (*run)(CommandLine&);
};

// The first is the default.
constexpr auto commands = std::to_array<Command>({
    {"check", " PATH...", "Lint models", run_check},
    {"audit", " PATH...", "Check third-party models, trusting nothing near them", run_audit},
    {"diff", " PATH...", "Compare two models, or models with a Git revision", run_diff},
    {"baseline", " PATH...", "Record today's findings, so that only new ones fail", run_baseline},
    {"targets", " [PATH...]", "List the deployment targets, or say where models run", run_targets},
    {"inspect", " MODEL", "Show a model's interface, cost, operators and largest tensors", run_inspect},
    {"dump", " MODEL", "Print the graph, a node a line, with inferred shapes", run_dump},
    {"view", " MODEL", "Write one HTML page with the whole graph and its findings", run_view},
    {"precision", " MODEL", "Say which nodes to keep in float32 when converting to float16", run_precision},
    {"server", "", "Serve an editor over the Language Server Protocol", run_server},
    {"rules", "", "List the rules", run_rules},
    {"explain", " RULE", "Say what a rule finds, why it matters and what to do", run_explain},
    {"init", " [MODEL...]", "Write a commented .onnxlint.toml, with the models' contracts", run_init},
    {"schema", " NAME", "Print the JSON Schema of the configuration or the report", run_schema},
    {"test", " PATH...", "Run rule fixtures", run_test},
    {"new-plugin", " NAME", "Write a plugin project that builds and passes its tests", run_new_plugin},
    {"cmake-dir", "", "Print the folder of the CMake package for native plugins", run_cmake_dir},
});

std::string overview() {
  std::string text = "Usage: onnxlint [check] [OPTIONS] PATH...\n       onnxlint COMMAND [--help]\n\nCommands:";
  for (const Command& command : commands) {
    text += fmt::format("\n  {:<17} {}", fmt::format("{}{}", command.name, command.operands), command.summary);
  }
  return text;
}

ExitCode dispatch(Words arguments) {
  const auto* const named =
      arguments.empty() ? commands.end() : std::ranges::find(commands, arguments.front(), &Command::name);
  if (named == commands.end()) {
    CommandLine line("onnxlint", "Finds mistakes in ONNX models without running them.", overview(),
                     std::move(arguments));
    return commands.front().run(line);
  }
  arguments.erase(arguments.begin());
  CommandLine line(fmt::format("onnxlint {}", named->name), fmt::format("{}.", named->summary),
                   fmt::format("Usage: onnxlint {} [OPTIONS]{}", named->name, named->operands), std::move(arguments));
  return named->run(line);
}

}  // namespace

ExitCode run_command(Words arguments) {
  if (!arguments.empty() && arguments.front() == "help") {
    arguments.erase(arguments.begin());
    arguments.emplace_back("--help");
  }
  try {
    return dispatch(std::move(arguments));
  } catch (const TextRequested& requested) {
    print(requested.text);
    return ExitCode::clean;
  }
}

std::optional<std::string_view> nearest_command(std::string_view word) {
  const std::vector<std::string_view> names = mapped(commands, &Command::name);
  return std::ranges::count(names, word) > 0 ? word : nearest_name(word, names);
}

}  // namespace onnxlint::cli

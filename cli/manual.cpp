#include "reporters/manual/manual.h"

#include <algorithm>
#include <array>

#include "cli/commands.h"
#include "cli/model_options.h"
#include "linter/text/user_error.h"

namespace onnxlint::cli {

namespace {

// These commands read the configuration only for the rules that it adds.
Words parse_with_rule_sources(CommandLine& line, ModelArguments& arguments) {
  add_plugin_options(line, arguments);
  add_config_options(line, arguments);
  return line.parse();
}

}  // namespace

ExitCode run_rules(CommandLine& line) {
  static constexpr auto formats = std::to_array<std::string_view>({"text", "json", "markdown"});
  static constexpr std::array renderers{reporters::rule_table, reporters::rule_json, reporters::rule_reference};
  std::size_t format = 0;
  line.format(formats, format);
  ModelArguments arguments;
  line.expect_none(parse_with_rule_sources(line, arguments));

  const Linter linter = make_linter(arguments);
  std::ranges::for_each(linter.failures(), print_error);
  print(renderers.at(format)(linter.setup().catalogue.rules));
  return linter.failures().empty() ? ExitCode::clean : ExitCode::trouble;
}

ExitCode run_explain(CommandLine& line) {
  ColourChoice colour = ColourChoice::automatic;
  add_colour_option(line, colour);
  ModelArguments arguments;
  const Words operands = parse_with_rule_sources(line, arguments);
  if (operands.empty()) throw UserError("name the rule to explain; `onnxlint rules` lists them");
  line.expect_none(std::span(operands).subspan(1));

  const Linter linter = make_linter(arguments);
  std::ranges::for_each(linter.failures(), print_error);
  const Rule& rule = linter.setup().catalogue.find(operands.front());
  if (&rule == &Catalogue::unloaded) return ExitCode::trouble;
  print(reporters::explain(rule, wants_colour(colour, is_capable_terminal(standard_output))));
  return ExitCode::clean;
}

}  // namespace onnxlint::cli

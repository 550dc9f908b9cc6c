#include <algorithm>
#include <array>

#include "cli/commands.h"
#include "cli/model_options.h"
#include "linter/text/user_error.h"
#include "reporters/schemas/schemas.h"

namespace onnxlint::cli {

ExitCode run_schema(CommandLine& line) {
  static constexpr auto subjects = std::to_array<std::string_view>({"config", "report"});
  line.footer("NAME is `config` for .onnxlint.toml, with the rules of your plugins, or `report` for `--format json`.");
  ModelArguments arguments;
  add_plugin_options(line, arguments);
  add_config_options(line, arguments);
  const Words operands = line.parse();
  if (operands.empty()) line.fail("name the schema: `config` or `report`");
  line.expect_none(std::span(operands).subspan(1));
  if (find_named("schema", operands.front(), subjects) == "report") {
    print(schemas::report_schema());
    return ExitCode::clean;
  }

  const Linter linter = make_linter(arguments);
  std::ranges::for_each(linter.failures(), print_error);
  print(schemas::config_schema(linter.setup().catalogue));
  return linter.failures().empty() ? ExitCode::clean : ExitCode::trouble;
}

}  // namespace onnxlint::cli

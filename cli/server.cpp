#include "server/server.h"

#include "cli/commands.h"
#include "cli/model_options.h"

namespace onnxlint::cli {

ExitCode run_server(CommandLine& line) {
  ModelArguments arguments;
  server::Options options;
  line.footer("An editor starts this; see docs/editors.md. Paths start at the workspace's folder.");
  add_rule_options(line, arguments);
  add_measured_option(line, arguments);
  add_size_options(line, arguments);
  line.group("Input");
  line.name("--baseline", "FILE", "Show only the findings that are not recorded there", options.baseline);
  line.flag("--no-baseline", "Do not use the configuration's baseline", options.no_baseline);
  line.excludes("--no-baseline", "--baseline");
  line.name("--data-dir", "DIR", "Where external data lies (default: by the model)", options.data_folder);
  line.value("--source-root", "DIR", "Where the exporting code lies; repeatable",
             [&](const std::string& name) { arguments.options.source_roots.push_back(parse_name(name)); });
  add_config_options(line, arguments);
  add_limit_options(line, arguments);
  add_jobs_option(line, arguments);
  line.expect_none(line.parse());
  if (is_terminal(standard_input)) line.fail("this command talks to an editor, and standard input is a terminal");

  options.linter = std::move(arguments.options);
  options.linter.workers.start = Workers::Start::spawn;
  // The protocol wants 1 of a server whose client left without a shutdown.
  return server::serve(options) ? ExitCode::clean : ExitCode::findings;
}

}  // namespace onnxlint::cli

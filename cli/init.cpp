#include <fmt/format.h>

#include "cli/commands.h"
#include "cli/jobs.h"
#include "cli/model_options.h"
#include "cli/write_file.h"
#include "linter/config/find_config.h"
#include "linter/interface/contract_text.h"
#include "linter/platform/files.h"
#include "linter/run/model_jobs.h"
#include "linter/run/unchecked.h"
#include "linter/structure/analyses.h"
#include "linter/text/encoding.h"
#include "linter/text/plain_text.h"
#include "linter/text/printable.h"
#include "linter/text/user_error.h"

namespace onnxlint::cli {
namespace {

constexpr std::string_view init_footer = R"(Each MODEL, a file or a folder, gets a [[model]] table with its inputs and
outputs. If there is a configuration already, the tables are added to its end.)";

// `##` starts an explanation and `# ` a setting; a test takes the latter's marks away and loads the result.
constexpr std::string_view starter = R"(## onnxlint reads this file when it runs in this folder or below it.
## Paths are relative to this file, and flags override it.

## Rule ids or categories, `default` or `all`. `onnxlint rules` lists them.
select = ["default"]
ignore = []

## The least severity that fails a run: error, warning, note or never.
fail-on = "warning"

## A folder yields its *.onnx and *.onnxtxt files. A file that you name is always linted.
# include = ["*.txtpb"]
# exclude = ["third_party/**"]

## Findings that `onnxlint baseline .` has recorded in the file that `baseline` names do not fail a run.
## For rules of your own, there are `[[custom]]` tables and `plugins`: see docs/custom-rules.md.

## What one file may take, in seconds and in MiB. 0 turns a limit off.
# time-limit = 60
# memory-limit = 4096

## A rule's severity, and any options that `onnxlint explain RULE` lists.
# [rules.unused-input]
# severity = "error"

## The interface that some models must have. A name in a shape must be dynamic, and `?` may be anything.
## `select`, `ignore`, `fail-on`, the limits and `rules` work here too.
# [[model]]
# path = "models/fusion*.onnx"
# inputs = { image = "float[batch,3,224,224]", lidar = "float[batch,64,?,?]" }
# outputs = ["scores"]

## A finding that is accepted on purpose. `path`, `subject` and `expires` are optional.
# [[allow]]
# rule = "unused-input"
# path = "models/legacy.onnx"
# subject = "mask"
# reason = "old clients still send it"
# expires = 2099-12-31
)";

void create_config(const std::string& text) {
  const std::string name(config_file_name);
  if (!is_absent(name)) throw UserError(fmt::format("`{}` already exists, and is left as it is", name));
  write_file(name, text, Access::create);
}

Interface read_interface(const Subject& subject, const NoRequest& /*request*/) {
  Analyses analyses(subject.model);
  return interface_of(analyses);
}

constexpr ModelJob<NoRequest, Interface> interface_job("interface", read_interface);

// A contract is the user's word, and a model that breaks it must not get to rewrite it.
std::vector<Input> without_contract(std::vector<Input> inputs, const RunSetup& run) {
  std::erase_if(inputs, [&](const Input& input) {
    if (input.spool.is_open())
      throw UserError(fmt::format("`{}` is a stream, and a contract needs a path", input.path));
    const Contract contract = plan_for(input.absolute_path, run.config, {}, run.catalogue).settings.contract;
    if (contract.inputs || contract.outputs)
      print(fmt::format("Kept the contract that {} has\n", printable(input.path)));
    return contract.inputs || contract.outputs;
  });
  return inputs;
}

void add_contracts(std::span<const Input> inputs, const RunSetup& run) {
  const std::string& file = run.config.file;
  const FileVersion version = FileVersion::of(file);
  std::string existing(starter);
  if (!file.empty()) {
    const std::shared_ptr<ByteSource> bytes = ByteSource::open(file);
    existing = bytes->read(0, bytes->size());
  }
  if (has_utf16_mark(existing)) throw UserError(fmt::format("`{}` is in UTF-16; save it as UTF-8 first", file));
  const bool has_section = file.ends_with("pyproject.toml") || existing.find("[tool.onnxlint") != std::string::npos;

  std::string tables = existing.empty() || existing.ends_with('\n') ? "" : "\n";
  const auto interfaces = interface_job.run_on(inputs, run);
  for (std::size_t index = 0; index < inputs.size(); ++index) {
    const auto& [interface, failure] = interfaces[index];
    if (!interface) throw UserError(why_unchecked(inputs[index], failure, run));
    tables += contract_text(*interface, inputs[index].stable_path, has_section ? "tool.onnxlint.model" : "model");
  }
  if (existing.empty()) tables.erase(0, 1);
  const bool has_crlf = existing.find("\r\n") < existing.find('\n');
  const std::string text = existing + (has_crlf ? replaced(tables, {{"\n", "\r\n"}}) : tables);
  const std::string name = file.empty() ? std::string(config_file_name) : file;
  try {
    ConfigFile::parse(text, name, run.config.folder);
  } catch (const UserError& error) {  // As when `model` is written as a list in brackets.
    throw UserError(fmt::format("`[[model]]` tables cannot be added to the configuration: {}", error.what()));
  }
  file.empty() ? create_config(text) : replace_file(file, text, version);
  for (const Input& input : inputs)
    print(printable(fmt::format("Wrote the contract of {} to {}", input.path, name)) + '\n');
}

}  // namespace

const JobKind& interface_kind = interface_job;

ExitCode run_init(CommandLine& line) {
  ModelArguments arguments;
  line.footer(init_footer);
  add_plugin_options(line, arguments);
  add_limit_options(line, arguments);
  add_jobs_option(line, arguments);
  arguments.sources.paths = line.parse();
  if (arguments.sources.paths.empty()) {
    create_config(std::string(starter));
    print(fmt::format("Wrote {}\n", config_file_name));
    return ExitCode::clean;
  }
  const Linter linter = make_linter(arguments);
  const RunSetup& run = linter.setup();
  if (!linter.failures().empty()) throw UserError(linter.failures().front());
  FoundInputs found = find_inputs(arguments.sources, run.config);
  if (!found.failures.empty()) throw UserError(found.failures.front());
  const std::vector<Input> inputs = without_contract(std::move(found.inputs), run);
  if (!inputs.empty()) add_contracts(inputs, run);
  return ExitCode::clean;
}

}  // namespace onnxlint::cli

#pragma once

// The options that several commands share.

#include "cli/command_line.h"
#include "cli/terminal.h"
#include "linter/library/linter.h"
#include "linter/project/find_inputs.h"

namespace onnxlint::cli {

struct ModelArguments {
  Sources sources;
  LinterOptions options;
};

/// With workers, which `ONNXLINT_WORKERS` may say how to start. Throws `UserError`.
Linter make_linter(const ModelArguments& arguments);

/// `--config` and `--isolated`.
void add_config_options(CommandLine& line, ModelArguments& arguments);
/// `--plugin` and `--trust-plugins`.
void add_plugin_options(CommandLine& line, ModelArguments& arguments);
/// `--target`.
void add_target_option(CommandLine& line, ModelArguments& arguments);
/// `--shape` and `--dim`.
void add_size_options(CommandLine& line, ModelArguments& arguments);
/// `--measured`.
void add_measured_option(CommandLine& line, ModelArguments& arguments);
/// What to check: `--select`, `--ignore`, `--fail-on`, the contract, `--target`, `--skip-weights` and the plugins.
void add_rule_options(CommandLine& line, ModelArguments& arguments);
/// `--stdin-filename`, `--data-dir`, the configuration and the limits.
void add_model_options(CommandLine& line, ModelArguments& arguments);
/// `--time-limit` and `--memory-limit`.
void add_limit_options(CommandLine& line, ModelArguments& arguments);
/// `--jobs`. Without it, there is one at a time.
void add_jobs_option(CommandLine& line, ModelArguments& arguments);
/// `--color`.
void add_colour_option(CommandLine& line, ColourChoice& choice);

}  // namespace onnxlint::cli

#pragma once

// What the commands share that print something about one model.

#include <functional>

#include "cli/commands.h"
#include "cli/jobs.h"
#include "cli/model_options.h"
#include "linter/ranges/ranges.h"
#include "linter/run/model_jobs.h"

namespace onnxlint::cli {

using TextJob = std::function<ModelOutcome<Shown>(std::span<const Input>, const RunSetup&)>;

/// Parses the command line, whose options must have been declared. Throws `UserError` unless it names one model.
void parse_one_model(CommandLine& line, ModelArguments& arguments);

/// Does that, and prints what `job` makes of the model.
ExitCode print_about_one_model(CommandLine& line, ModelArguments& arguments, const TextJob& job);

/// Under the model's contract and measurements. Throws `UnfitPremises` if either is not about this model.
const Ranges& ranges_of_subject(const Subject& subject, Analyses& analyses);

}  // namespace onnxlint::cli

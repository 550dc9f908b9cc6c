#pragma once

#include <span>
#include <string>
#include <vector>

#include "linter/finding/finding.h"
#include "linter/finding/inventory.h"
#include "linter/run/model_jobs.h"

namespace onnxlint {

class Analyses;

/// Says more of a model, in its worker, with the analyses that the rules used.
using Describe = std::string (*)(Analyses&, const Settings&);
/// Sets up, before the rules run, what a description needs to watch them do.
using Prepare = void (*)(Analyses&, const Settings&);
using PluginNames = std::vector<std::string>;

struct Checked {
  FileReport report;
  std::string description;
};

/// Its request names the plugins whose rules and shape functions are left out.
using CheckJob = ModelJob<PluginNames, Checked>;

Checked check_model(const Subject& subject, const PluginNames& left_out, Describe describe, Prepare prepare = nullptr);

/// The function of a `CheckJob`.
template <Describe Description>
Checked check_and(const Subject& subject, const PluginNames& left_out) {
  return check_model(subject, left_out, Description);
}

/// It describes nothing.
extern const CheckJob check_job;

struct CheckResult {
  std::vector<FileReport> files;          ///< Sealed, and in the order of the inputs.
  std::vector<const Input*> inputs;       ///< One for each of `files`.
  std::vector<FilePlan> plans;            ///< One for each of `files`.
  std::vector<std::string> descriptions;  ///< One for each of `files`; empty if it was no model or its worker died.
  std::vector<std::string> failures;      ///< One for each input that could not be read.
};

/// Lints each input in a worker, and accepts no finding yet. Throws as `run_jobs` does.
CheckResult check_files(std::span<const Input> inputs, const RunSetup& run, const CheckJob& job = check_job,
                        const Watch& watch = {});

}  // namespace onnxlint

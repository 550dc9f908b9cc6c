#pragma once

// What no output may replace. A refusal is a `UserError` that starts with `writer`, such as "a report".

#include <span>
#include <string>
#include <string_view>
#include "linter/library/linter.h"
#include "linter/project/find_inputs.h"

namespace onnxlint::cli {

/// What a run reads.
struct RunFiles {
  /// Both must outlive it.
  RunFiles(const Linter& linter, const FoundInputs& found);

  const RunSetup& run;
  std::span<const Input> inputs;
  std::vector<OwnFile> own_files;
};

/// Refuses an input, a configuration, a baseline, a profile, a plugin or a Python source, under any of its names.
void spare_files_of_run(std::string_view writer, const std::string& file, const RunFiles& read);

/// Refuses a file whose own name or bytes show that it may hold weights.
void spare_evident_weights(std::string_view writer, const std::string& file);

/// Lets the next run replace a report that was just written, even in a plugin's binary format.
void note_own_report(const std::string& file, const std::string& content);

/// Refuses what both of those do, and what only loading reveals: a model in text form, and external data that reads as
/// text.
void check_overwrites(std::string_view writer, std::span<const std::string> files, const RunFiles& read);

}  // namespace onnxlint::cli

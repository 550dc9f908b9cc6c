#pragma once

// The Language Server Protocol on standard input and output. docs/editors.md says what it offers.

#include <optional>
#include <string>
#include <vector>

#include "linter/library/linter_options.h"

namespace onnxlint {
class JobKind;
}

namespace onnxlint::server {

/// From the command line. Paths start at the workspace's folder.
struct Options {
  LinterOptions linter;  ///< Its workers must be spawned, since the server has threads.
  std::optional<std::string> data_folder;
  std::optional<std::string> baseline;
  bool no_baseline = false;
};

/// Returns whether the client asked for a shutdown before it left. The process must then end, since a thread may still
/// be reading. Throws `IoError` and `Interrupted`.
bool serve(const Options& options);

/// What a worker of the server must know how to do.
std::vector<const JobKind*> job_kinds();

}  // namespace onnxlint::server

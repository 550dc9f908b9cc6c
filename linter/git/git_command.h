#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace onnxlint::git {

struct Outcome {
  bool succeeded = false;
  std::string output;
  std::string complaint;  ///< What it wrote to standard error, on one line.

  /// The output without its closing line end.
  [[nodiscard]] std::string line() const { return output.substr(0, output.size() - (output.ends_with('\n') ? 1 : 0)); }
};

using Sink = std::function<void(std::string_view)>;

/// Runs `git` in `folder`, without a shell. With a `sink`, the output goes there piece by piece and is not kept.
/// Throws `UserError` if Git cannot be started.
Outcome attempt(const std::string& folder, std::vector<std::string> arguments, const Sink& sink = {});

/// Likewise, and throws `UserError` if the command fails.
Outcome run(const std::string& folder, const std::vector<std::string>& arguments, const Sink& sink = {});

}  // namespace onnxlint::git

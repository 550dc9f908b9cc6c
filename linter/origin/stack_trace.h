#pragma once

// The stack traces that PyTorch's exporters leave on nodes. These are pure functions of untrusted bytes.

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace onnxlint {

/// Its views point into the trace.
struct Frame {
  std::string_view path;   ///< As on the machine that exported; never empty.
  std::uint32_t line = 0;  ///< From 1.
  std::string_view function;
  std::string_view code;  ///< The line as it read then, without its indentation. Only dynamo records it.
};

/// The frames, innermost first, of Python's form (`File "a.py", line 3, in f`) or of TorchScript's (`a.py(3): f`).
/// Other lines are passed over, and so is all beyond the first 64 KiB.
std::vector<Frame> parse_stack_trace(std::string_view trace);

enum class Author : std::uint8_t {
  user,
  package,    ///< Installed, though it may be the user's own project.
  framework,  ///< PyTorch, Python itself, or code that has no file.
  tracer,     ///< PyTorch's tracer: frames further out started the export, and are no part of the model.
};

Author author_of(const Frame& frame);

/// The folders and the file name, whichever system wrote the path. Only what follows the last `..` is kept.
std::vector<std::string_view> path_parts(std::string_view path);

/// How many of the parts follow `site-packages`, if the path leads through it.
std::optional<std::size_t> parts_in_package(const std::vector<std::string_view>& parts);

}  // namespace onnxlint

#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "reporters/reporter.h"

namespace onnxlint::reporters {

/// A finding with only the parts that every finding has.
inline Finding bare_finding(std::string rule, Severity severity, std::string message) {
  return {.rule = std::move(rule),
          .category = "waste",
          .severity = severity,
          .message = std::move(message),
          .fingerprint = "00000000000000ff"};
}

/// A finding in a binary model, with every optional part.
inline Finding full_finding() {
  return {.rule = "dead-node",
          .category = "waste",
          .severity = Severity::warning,
          .message = "`y` reaches no output",
          .notes = {"`w` goes with it", "so does `b`"},
          .help = "remove it",
          .location =
              {.graph = "main", .node = "act", .op_type = "Relu", .value = "y", .byte_offset = 40, .byte_length = 12},
          .excerpt = "float[N,3] y = Relu(x)",
          .subject = "y",
          .fingerprint = "9f2c41d07ab35e68"};
}

inline std::string render(std::string_view format, const Run& run) {
  return std::ranges::find(all(), format, &Reporter::name)->render(run);
}

inline std::string render(std::string_view format, const std::vector<FileReport>& files) {
  return render(format, Run{.files = files});
}

inline std::string without_colour(std::string text) {
  for (std::size_t start = text.find('\x1b'); start != std::string::npos; start = text.find('\x1b', start)) {
    text.erase(start, text.find('m', start) + 1 - start);
  }
  return text;
}

}  // namespace onnxlint::reporters

#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "linter/engine/settings.h"
#include "linter/structure/analyses.h"

namespace onnxlint::server {

/// A line of the user's Python, and what it produced in the export.
struct PythonLine {
  struct Result {
    std::string type;  ///< Printable, as is `op`.
    std::string op;

    bool operator==(const Result&) const = default;
  };

  std::string path;          ///< From the working directory.
  std::uint32_t number = 0;  ///< From 1.
  bool has_changed = false;
  std::vector<Result> results;  ///< The values that other lines take from it, in order, and like ones only once.
};

std::vector<PythonLine> python_lines(Analyses& analyses, const Settings& settings);

}  // namespace onnxlint::server

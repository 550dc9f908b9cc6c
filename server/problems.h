#pragma once

// Decides where in the editor each finding is shown.

#include <optional>
#include <string>
#include <vector>

#include "linter/finding/finding.h"
#include "reporters/views/views.h"
#include "server/positions.h"
#include "server/uris.h"

namespace onnxlint::server {

struct Problem {
  Finding finding;  ///< It has no rule if it is a fault of the configuration.
  Spot spot;
  std::optional<Spot> source;  ///< Its line of Python.
};

/// The text of a file, decoded; empty if it cannot be read.
std::string saved_text(const std::string& path);

/// For a text model, or for the configuration or the baseline.
std::vector<Problem> place_in_text(std::vector<Finding> findings, const std::string& path, std::string_view text);
std::vector<Problem> place_in_dump(std::vector<Finding> findings, const std::string& path, views::Listing listing);
void place_in_sources(std::vector<Problem>& problems, const Root& root);

/// Absent unless the message starts with `file:line:column`. Without a `text`, the file is read.
std::optional<Problem> place_failure(const std::string& message, const Root& root,
                                     const std::optional<std::string>& text = {});

}  // namespace onnxlint::server

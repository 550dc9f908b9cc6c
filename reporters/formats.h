#pragma once

#include <string>

#include "linter/text/json_writer.h"
#include "reporters/painter.h"
#include "reporters/reporter.h"

namespace onnxlint::reporters {

std::string render_text(const Run& run);
std::string render_concise(const Run& run);
std::string render_json(const Run& run);
std::string render_sarif(const Run& run);
std::string render_strict_sarif(const Run& run);
std::string render_github(const Run& run);
std::string render_gitlab(const Run& run);
std::string render_junit(const Run& run);
std::string render_markdown(const Run& run);
std::string render_html(const Run& run);

// The parts that other commands print too.

/// One finding as `text` shows it, ending in a blank line. `path` is printable.
void write_finding(std::string& out, const Finding& finding, std::string_view path, Painter painter);
/// One finding as `markdown` shows it, ending in a blank line.
std::string markdown_finding(const Finding& finding, bool with_picture);
/// A list of findings as `json` shows it.
void write_findings(JsonWriter& json, const std::vector<Finding>& findings);
/// The members that describe a fix.
void write_fix_members(JsonWriter& json, const Fix& fix);
/// A path as a JSON string that a script can open and a log can show.
std::string path_literal(const std::string& path);

}  // namespace onnxlint::reporters

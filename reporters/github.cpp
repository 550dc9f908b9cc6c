// GitHub Actions' workflow commands. A step shows ten annotations of each level and a job fifty, so the worst go first.

#include <fmt/format.h>

#include "linter/text/plain_text.h"
#include "linter/text/printable.h"
#include "reporters/finding_wording.h"
#include "reporters/formats.h"
#include "reporters/positions.h"
#include "reporters/tally.h"

namespace onnxlint::reporters {
namespace {

constexpr std::size_t longest_message = 4096;

std::string escaped(std::string_view text) { return replaced(text, {{"%", "%25"}, {"\r", "%0D"}, {"\n", "%0A"}}); }

std::string property(std::string_view text) { return replaced(escaped(text), {{":", "%3A"}, {",", "%2C"}}); }

void annotate(std::string& out, Severity severity, std::string_view properties, std::string_view message) {
  out += fmt::format("::{} {}::{}\n", severity == Severity::note ? "notice" : in_words(severity), properties,
                     escaped(shortened(message, longest_message)));
}

}  // namespace

std::string render_github(const Run& run) {
  const Tally total = tally(run);
  std::string out;
  if (!total.complete) {
    std::string message = total.gaps();
    for (const std::string& failure : run.failures) message += '\n' + printable(failure);
    annotate(out, Severity::error, "title=onnxlint", message);
  }
  for (const auto& [file, finding, path, line, column] : worst_first(run)) {
    const std::string shown_path = repository_path(path);
    const std::string properties = fmt::format("file={},line={},col={},title={}", property(shown_path), line, column,
                                               property(fmt::format("onnxlint ({})", finding->rule)));
    // The log shows the message alone, so that must say where it belongs.
    const bool has_line = points_at_source(*finding) || finding->location.line > 0;
    annotate(out, finding->severity, properties,
             fmt::format("{}{}: {}", shown_path, has_line ? fmt::format(":{}", line) : "",
                         full_message(*finding, file->path)));
  }
  for (const std::string& omission : total.omissions()) annotate(out, Severity::note, "title=onnxlint", omission);
  if (!total.config.empty()) out += fmt::format("Configuration: {}\n", total.config);
  if (!total.lacks_models()) out += total.summary() + ".\n";
  return out;
}

}  // namespace onnxlint::reporters

#include "reporters/finding_wording.h"

#include "linter/model/wording.h"
#include "linter/text/printable.h"

namespace onnxlint::reporters {
namespace {

std::string part_of_graph(const Location& at) {
  if (!at.node.empty()) return "node " + quote(at.node);
  if (!at.op_type.empty()) return fmt::format("unnamed {} node", quote(at.op_type));
  return at.value.empty() ? "" : quote(at.value);
}

}  // namespace

std::string place_in_model(const Finding& finding) {
  const Location& at = finding.location;
  std::string place = part_of_graph(at);
  if (!at.graph.empty()) place += fmt::format("{}graph {}", place.empty() ? "" : " in ", quote(at.graph));
  if (!at.module.empty() && !points_at_source(finding)) place += ", module " + quote(at.module);
  return place;
}

std::string place_with_line(const Finding& finding) {
  std::string place = place_in_model(finding);
  if (finding.location.line > 0) place += fmt::format("{}line {}", place.empty() ? "" : ", ", finding.location.line);
  return place;
}

std::string source_position(const Source& source) {
  const std::string text = fmt::format("{}:{}", printable(source.path), source.line);
  return source.column > 0 ? fmt::format("{}:{}", text, source.column) : text;
}

std::vector<std::string> notes_of(const Finding& finding) {
  std::vector<std::string> notes = finding.notes;
  if (!finding.source) return notes;
  const Source& source = *finding.source;
  if (source.has_changed) notes.emplace_back("the line of Python has changed since the model was exported");
  if (!source.in_workspace) {
    notes.push_back(fmt::format("it was exported from {}{}; `--source-root` can say where that file is here",
                                quote(source_position(source)),
                                source.function.empty() ? "" : ", in " + quote(source.function)));
  }
  return notes;
}

std::string headline(const Finding& finding, std::string_view model_path) {
  return points_at_source(finding) ? fmt::format("{} (in {})", finding.message, printable(model_path))
                                   : finding.message;
}

std::string full_message(const Finding& finding, std::string_view model_path) {
  std::string text = headline(finding, model_path);
  if (const std::string place = place_in_model(finding); !place.empty()) text += "\nat " + place;
  for (const std::string& note : notes_of(finding)) text += "\nnote: " + note;
  if (!finding.help.empty()) text += "\nhelp: " + finding.help;
  return text;
}

}  // namespace onnxlint::reporters

#include "reporters/views/model_diff.h"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "linter/analysis/printing.h"
#include "linter/edit/prose.h"
#include "linter/text/plain_text.h"
#include "reporters/views/line_diff.h"
#include "reporters/views/shown.h"
#include "reporters/views/views.h"

namespace onnxlint::views {
namespace {

// A line about something that a dump leaves out. It starts with a word of ours.
struct Detail {
  Place place;
  std::string text;
};

void add_prose(const Model& model, std::vector<Detail>& details) {
  for_each_prose(model, [&](const Prose& prose) {
    const std::string label = prose.is_metadata ? "metadata " + identifier(prose.label) : std::string(prose.label);
    const std::string text = without_secrets(prose.text, prose.label);
    for (const std::string_view line : lines_of(text)) {
      details.push_back({prose.place, fmt::format("{}: {}", label, line)});
    }
  });
}

void add_spellings(std::span<const OpsetImport> opsets, std::vector<Detail>& details) {
  for (const OpsetImport& opset : opsets) {
    if (opset.spells_default_domain) details.push_back({opset.place, "domain: ai.onnx"});
  }
}

// In the order of the file.
std::vector<Detail> details_of(const Model& model) {
  std::vector<Detail> details;
  add_spellings(model.opsets, details);
  for (const Function& function : model.functions) add_spellings(function.opsets, details);
  for (const Place& place : model.training_infos) details.push_back({place, "training_info"});
  for (const Graph* graph : model.graphs) {
    for (const ValueInfo& entry : graph->value_infos) {
      details.push_back({entry.place, "value_info: " + print_declaration(entry)});
    }
    for (const ValueInfo& input : graph->inputs) {
      if (graph != model.graph && input.type)
        details.push_back({input.place, fmt::format("declared: {}", *input.type)});
    }
    for (const Node& node : graph->nodes) {
      if (node.op->spells_default_domain) details.push_back({node.place, "domain: ai.onnx"});
    }
  }
  add_prose(model, details);
  std::ranges::stable_sort(details, {}, [](const Detail& detail) { return detail.place.offset; });
  return details;
}

// Each detail stands under the line of the innermost part that holds it.
std::string dump_in_full(const Model& model) {
  Listing listing = list_model(model);
  std::ranges::stable_sort(listing.anchors, {}, [](const Anchor& anchor) { return anchor.place.offset; });
  const std::vector<std::string_view> lines = lines_of(listing.text);
  std::vector<std::string> below(lines.size());
  std::vector<const Anchor*> around;
  auto next = listing.anchors.begin();
  for (const auto& [place, text] : details_of(model)) {
    for (; next != listing.anchors.end() && next->place.offset <= place.offset; ++next) around.push_back(&*next);
    while (!around.empty() && around.back()->place.end() < place.end()) around.pop_back();
    const std::size_t line = around.empty() ? 0 : around.back()->line;
    below[line].append(lines[line].find_first_not_of(' ') + 4, ' ').append(shown(text)).append("\n");
  }
  std::string text;
  for (std::size_t line = 0; line < lines.size(); ++line) text.append(lines[line]).append("\n").append(below[line]);
  return text;
}

}  // namespace

std::string model_diff(const Model& before, const Model& after) {
  return unified_diff(dump_in_full(before), dump_in_full(after));
}

}  // namespace onnxlint::views

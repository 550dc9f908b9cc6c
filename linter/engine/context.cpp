#include "linter/engine/context.h"

#include "linter/analysis/printing.h"
#include "linter/edit/edits.h"
#include "linter/engine/locate.h"
#include "linter/engine/picture.h"
#include "linter/origin/source_map.h"
#include "linter/structure/call_graph.h"
#include "linter/structure/namesakes.h"
#include "linter/text/mapped.h"

namespace onnxlint {
namespace {

constexpr std::uint32_t most_pictures_of_a_rule = 200;

std::string excerpt_of(const Site& site, Analyses& analyses) {
  if (site.declaration) return print_declaration(*site.declaration);
  if (site.node) return print_node(*site.node, analyses.model(), analyses.get<Inference>(), true);
  if (!site.value) return {};
  if (site.value->initializer)
    return fmt::format("{} {}", type_text(*site.value->initializer), identifier(site.value->name));
  return site.value->declared ? print_declaration(*site.value->declared) : std::string();
}

Pointers pointers_to(const Site& site) {
  const auto id_of = [](const auto* part) { return part ? std::optional(part->id) : std::nullopt; };
  return {id_of(site.graph), id_of(site.node), id_of(site.declaration ? site.declaration->value : site.value)};
}

}  // namespace

Report& Report::trail(std::span<const Node* const> nodes) {
  if (!settings_.draws) return *this;
  finding_.picture = draw_picture(analyses_, site_, nodes);
  finding_.pointers.trail = mapped(nodes, &Node::id);
  return *this;
}

Report& Report::fix(std::string title, const std::function<void(Edits&)>& edit) {
  // Protobuf's text forms cannot be fixed in place. Only `--fix` hears of their fixes, so that it can say so.
  if (analyses_.model().is_text && analyses_.model().text_places.empty() && !settings_.edits) return *this;
  finding_.fix = {.title = std::move(title)};
  if (!settings_.edits) return *this;
  finding_.fix->edits = static_cast<std::uint32_t>(settings_.edits->size());
  edit(settings_.edits->emplace_back(analyses_.model()));
  return *this;
}

Report& Report::unsafe_fix(std::string title, const std::function<void(Edits&)>& edit) {
  const bool is_wanted = settings_.with_unsafe_fixes;
  fix(std::move(title), [&](Edits& edits) {
    if (is_wanted) edit(edits);
  });
  if (finding_.fix) finding_.fix->is_safe = false;
  return *this;
}

Report Context::add(const Site& site, std::string message) {
  Finding& finding = findings_.emplace_back();
  finding.rule = rule().id;
  finding.category = in_words(rule().category);
  finding.severity = own_.severity.value_or(rule().severity);
  finding.message = std::move(message);
  finding.location = locate(model(), site);
  finding.excerpt = excerpt_of(site, analyses_);
  finding.subject = site.value ? site.value->name : site.name;
  if (finding.subject.empty() && site.node) finding.subject = site.node->label();
  if (site.value) finding.ordinal = get<Namesakes>().of(*site.value);
  finding.source = get<SourceMap>().find(site, settings_.workspace, settings_.source_roots);
  // The line may hold the very secret that such a rule takes care not to print.
  if (finding.source && rule().category == Category::security) finding.source->code.clear();
  if (settings_.draws) finding.pointers = pointers_to(site);
  if (settings_.draws && pictures_drawn_++ < most_pictures_of_a_rule) finding.picture = draw_picture(analyses_, site);

  // What no runtime loads cannot stop the model from running.
  Report report(finding, own_.severity.has_value(), settings_, analyses_, site);
  const bool is_about_running = rule().category == Category::validity || rule().category == Category::opset;
  if (is_about_running && site.graph && !get<CallGraph>().is_loaded(*site.graph)) report.lower_to(Severity::warning);
  return report;
}

}  // namespace onnxlint

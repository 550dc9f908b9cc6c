#include <algorithm>
#include <array>

#include "linter/text/embedded_file.h"
#include "linter/text/json_writer.h"
#include "linter/text/plain_text.h"
#include "linter/text/printable.h"
#include "reporters/formats.h"
#include "reporters/tally.h"
#include "reporters/viewer/viewer.h"

namespace onnxlint::viewer {
namespace {

constexpr auto pages = std::to_array<EmbeddedFile>({
#include "viewer_page.inc"
});

void write_pointers(JsonWriter& json, const Pointers& pointers) {
  if (pointers.graph) json.key("graph").number(*pointers.graph);
  if (pointers.node) json.key("node").number(*pointers.node);
  if (pointers.value) json.key("value").number(*pointers.value);
  json.key("trail").array([&] {
    for (const std::uint32_t node : pointers.trail) json.number(node);
  });
}

// What the command line says below its findings, so that an empty list never passes for a full check.
std::vector<std::string> remarks_on(const reporters::Run& run, const reporters::Tally& total) {
  std::vector<std::string> remarks = total.omissions();
  if (!total.complete) remarks.insert(remarks.begin(), total.gaps());
  for (const std::string& failure : run.failures) remarks.push_back(printable(failure));
  if (std::string off = total.rules_remark(); !off.empty()) remarks.push_back(std::move(off));
  return remarks;
}

}  // namespace

std::string document_of(const reporters::Run& run, std::string_view description) {
  const FileReport& file = run.files.front();
  const reporters::Tally total = reporters::tally(run);
  return json_document([&](JsonWriter& json) {
    json.key("path").string(printable(file.path));
    json.key("summary").string(total.counts());
    json.key("remarks").strings(remarks_on(run, total));
    reporters::write_findings(json.key("findings"), file.findings);
    json.key("pointers").objects(Layout::lines, file.findings, [&](const Finding& finding) {
      write_pointers(json, finding.pointers);
    });
    json.key("rules").array(Layout::lines, [&] {
      for (const Rule* rule : run.rules) {
        if (std::ranges::count(file.findings, rule->id, &Finding::rule) == 0) continue;
        json.object([&] {
          json.key("id").string(printable(rule->id));
          json.key("why").string(printable(rule->manual.why));
        });
      }
    });
    json.key("model").literal(description.empty() ? "null" : trimmed(description));
  });
}

std::string page_of(std::string_view document) {
  // Without a `<`, no text of the model can end the element that holds it.
  return replaced(pages.front().text, {{"@DOCUMENT@", replaced(document, {{"<", "\\u003c"}})}});
}

}  // namespace onnxlint::viewer

#include "linter/edit/edits.h"
#include "linter/edit/prose.h"
#include "linter/engine/context.h"
#include "rules/security/content/contents.h"
#include "rules/security/content/text_checks.h"

namespace onnxlint::rules::leaked_path {
namespace {

// Offers to change the texts that only people read or, once those are clean, the others.
void offer_tildes(Report& report, const Model& model) {
  bool is_in_trace = false;
  std::vector<std::string> others;
  for_each_prose(model, [&](const Prose& prose) {
    if (is_in_trace || !find_home_folder(prose.text)) return;
    is_in_trace = prose.reader == Prose::Reader::people;
    others.push_back(quote(prose.label));
  });
  const auto replace = [&](Edits& edits) {
    for_each_prose(model, [&](const Prose& prose) {
      if ((is_in_trace && prose.reader != Prose::Reader::people) || !find_home_folder(prose.text)) return;
      edits.replace(prose.place, bytes_field(prose.field, without_home_folders(prose.text)));
    });
  };
  if (is_in_trace) {
    report.fix("replace each home folder with `~` in stack traces and the doc strings of nodes and values", replace);
  } else if (!others.empty()) {
    std::ranges::sort(others);
    others.erase(std::ranges::unique(others).begin(), others.end());
    report.unsafe_fix(
        fmt::format("replace each home folder with `~` in {}; an application that reads that sees other text",
                    listed(others)),
        replace);
  }
}

void check(const Model& model, Context& context) {
  const std::optional<Contents::Text>& folder = context.get<Contents>().home_folder;
  if (!folder) return;
  const FieldPlace place = place_of(folder->field, model);
  // It is about the whole model, whichever node comes first.
  Site site(model);
  site.place = place.site.place;
  Report report = context.report(site, "the model names the home folder {}", quote(folder->text));
  report.subject("home folder").gist("{:?}", folder->text).note("it first appears in {}", place.phrase);
  if (place.site.node && folder->field.owner != Content::attribute) {
    report.help(
        "before publishing, clear each node's `doc_string` and `metadata_props`, where exporters keep stack traces");
  } else {
    report.help("before publishing, take the folder out of that text, unless an application needs it there");
  }
  offer_tildes(report, model);
}

}  // namespace

extern const Rule rule{
    .id = "leaked-path",
    .category = Category::security,
    .severity = Severity::note,
    .manual =
        {
            .summary = "A stack trace or other metadata names a user's home folder.",
            .why = "Exporters record where each node came from. That is useful while you work, and is how onnxlint "
                   "finds the line of Python behind a node, but a published model then gives away a user's name and "
                   "the names of private projects. A model gets one finding.",
            .remedy = "Clear `doc_string` and `metadata_props` in the copy that you publish.",
            .fix =
                "Replaces the folder with `~`, so that source lines are still found. That is safe in stack traces and "
                "in the doc strings of nodes and values. It is unsafe in other metadata and in the model's own "
                "texts, which applications read. An attribute stays as it is.",
            .quiet = "Relative paths, system folders, URLs, and the names of nodes and values.",
            .example = R"(<ir_version: 8, opset_import: ["" : 17], doc_string: "from /home/ada/unreleased/train.py">
g (float[N,3] x) => (float[N,3] y) {
  y = Relu(x)
})",
        },
    .check_model = check,
    .start = Contents::start,
};

}  // namespace onnxlint::rules::leaked_path

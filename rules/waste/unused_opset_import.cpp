#include <set>

#include "linter/edit/edits.h"
#include "linter/engine/context.h"
#include "rules/listing.h"

namespace onnxlint::rules::unused_opset_import {
namespace {

void check(const Model& model, Context& context) {
  std::set<std::string_view> accounted_for{""};
  for (const Operator* op : model.operators) accounted_for.insert(op->domain);
  for (const Function& function : model.functions) accounted_for.insert(function.domain);
  const std::set<std::string_view> needed = accounted_for;
  std::vector<const OpsetImport*> unused;
  for (const OpsetImport& opset : model.opsets) {
    if (accounted_for.insert(opset.domain).second) unused.push_back(&opset);
  }
  if (unused.empty()) return;
  const std::string domains = listed_as(unused, [](const OpsetImport* opset) { return quote(opset->domain); });
  Report report = context.report(*unused.front(), "the model imports {}, which no node uses", domains);
  report.help("remove {} from `opset_import`", unused.size() == 1 ? "it" : "them");
  // A model must import something.
  if (std::ranges::none_of(model.opsets, [&](const OpsetImport& opset) { return needed.contains(opset.domain); }))
    return;
  report.fix(fmt::format("remove the import of {}", domains), [&](Edits& edits) {
    for (const OpsetImport& opset : model.opsets) {
      if (!needed.contains(opset.domain)) edits.remove(opset.place);
    }
  });
}

}  // namespace

extern const Rule rule{
    .id = "unused-opset-import",
    .category = Category::waste,
    .severity = Severity::note,
    .manual =
        {
            .summary = "Domains that are imported but that no node uses.",
            .why = "A runtime may refuse a domain or a version that it does not know, even if nothing needs it. "
                   "ONNX Runtime adds all of its own domains to a model that it saves. The model gets one "
                   "finding.",
            .remedy = "Remove them from `model.opset_import`.",
            .fix = "Safe: removes them.",
            .quiet = "The default domain, and a domain that only functions use.",
            .example = R"(<ir_version: 8, opset_import: ["" : 17, "ai.onnx.ml" : 3]>
g (float[N,3] x) => (float[N,3] y) {
  y = Relu(x)
})",
        },
    .check_model = check,
};

}  // namespace onnxlint::rules::unused_opset_import

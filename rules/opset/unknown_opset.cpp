#include "linter/engine/context.h"
#include "linter/structure/definitions.h"

namespace onnxlint::rules::unknown_opset {
namespace {

constexpr std::string_view advice =
    "update onnxlint to have it checked in full, and make sure that your runtime is new enough";

void check_import(const OpsetImport& opset, Context& context) {
  const std::optional<std::int64_t> newest = newest_opset(opset.domain);
  if (!newest || opset.version <= *newest) return;
  Report report = context.report(opset, "the model imports {} at opset {}, and this build knows opsets up to {}",
                                 quote(domain_name(opset.domain)), opset.version, *newest);
  std::vector<std::string> unchecked;
  for (const Definitions::Usage& usage : context.get<Definitions>().usages(Standing::maybe_new)) {
    if (usage.first->op->domain == opset.domain) unchecked.push_back(in_words(*usage.first->op));
  }
  report.subject(domain_name(opset.domain)).note("operators, attributes and types that may be new are not checked");
  if (!unchecked.empty()) report.note("this build does not know {}", listed(unchecked));
  report.help("{}", advice);
}

void check(const Model& model, Context& context) {
  if (model.ir_version > newest_ir_version()) {
    context
        .report(model, "the model has IR version {}, and this build knows versions up to {}", *model.ir_version,
                newest_ir_version())
        .subject("ir_version")
        .note("element types and fields that may be new are not checked")
        .help("{}", advice);
  }
  for (const OpsetImport& opset : model.opsets) check_import(opset, context);
}

}  // namespace

extern const Rule rule{
    .id = "unknown-opset",
    .category = Category::opset,
    .severity = Severity::note,
    .manual =
        {
            .summary = "The IR version or an opset is newer than this build of onnxlint.",
            .why =
                "What looks wrong may be merely new, so unknown operators, attributes and types get no finding, and a "
                "shape fault is only a warning. A pass then says less than usual. Runtimes lag behind the `onnx` "
                "package too, and refuse versions that they do not know.",
            .remedy = "Update onnxlint, or export at an older opset. `onnx.helper.make_model` stamps the newest "
                      "versions unless told otherwise.",
            .example = R"(<ir_version: 10, opset_import: ["" : 99]>
g (float[N,3] x) => (float[N,3] y) {
  y = Relu(x)
})",
        },
    .check_model = check,
};

}  // namespace onnxlint::rules::unknown_opset

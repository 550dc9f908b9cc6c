#include "linter/engine/context.h"
#include "rules/security/content/contents.h"

namespace onnxlint::rules::deceptive_name {
namespace {

void check(const Model& model, Context& context) {
  const std::vector<Contents::Text>& names = context.get<Contents>().deceptive_names;
  for (const Contents::Text& name : names) {
    const FieldPlace place = place_of(name.field, model);
    Report report = context.report(place.site, "{} holds {}", place.phrase, name.kind);
    report.subject(name.text).help("rename it; if the model is a stranger's, ask why it is named so");
    if (place.phrase.find(quote(name.text)) == std::string::npos) report.note("it is {}", quote(name.text));
    if (&name == &names.back() && names.size() == Contents::most_listed) report.note("there may be more such names");
  }
}

}  // namespace

extern const Rule rule{
    .id = "deceptive-name",
    .category = Category::security,
    .severity = Severity::warning,
    .manual =
        {
            .summary = "A name holds control, invisible or direction-changing characters.",
            .why = "Such a name can pass for another in a viewer, forge lines in a log, or give commands to a terminal "
                   "or a CI runner. No exporter writes one. onnxlint prints these characters as escapes.",
            .remedy = "Rename it. Treat a stranger's model with this finding as hostile.",
            .quiet = "Names in any script, with the joiners that some scripts need. Line breaks in doc strings and "
                     "metadata values.",
            .example = R"(ir_version: 8
opset_import { version: 17 }
graph {
  name: "g"
  node { name: "act\n::error::forged" op_type: "Relu" input: "x" output: "y" }
  input { name: "x" type { tensor_type { elem_type: 1 shape {} } } }
  output { name: "y" type { tensor_type { elem_type: 1 shape {} } } }
})",
        },
    .check_model = check,
    .start = Contents::start,
};

}  // namespace onnxlint::rules::deceptive_name

#include "linter/engine/context.h"
#include "linter/model/name_map.h"

namespace onnxlint::rules::duplicate_metadata_key {
namespace {

void check(const Model& model, Context& context) {
  NameMap<std::vector<std::string_view>> by_key;
  std::vector<std::string_view> repeated;
  for (const MetadataEntry& entry : model.metadata.entries) {
    by_key[entry.key].push_back(entry.value);
    if (by_key[entry.key].size() == 2) repeated.push_back(entry.key);
  }
  for (const std::string_view key : repeated) {
    const std::vector<std::string_view>& values = by_key[key];
    // The values are not shown: metadata can hold secrets.
    Report report = context.report(model, "the model's metadata has {} entries for key {}", values.size(), quote(key));
    if (values.front() != values.back()) report.note("their values differ, and ONNX Runtime keeps the last");
    report.subject(key).help("keep one; `onnx.helper.set_model_props` replaces the entries instead of adding to them");
  }
}

}  // namespace

extern const Rule rule{
    .id = "duplicate-metadata-key",
    .category = Category::validity,
    .severity = Severity::warning,
    .manual =
        {
            .summary = "A key occurs more than once in the model's metadata.",
            .why = "`onnx.checker` refuses the model, and readers disagree on which value counts. It comes of "
                   "running a script that appends metadata twice.",
            .remedy = "Keep one entry for each key in `model.metadata_props`.",
            .quiet = "The metadata of graphs, nodes and values, which no tool checks.",
            .example =
                R"(<ir_version: 8, opset_import: ["" : 17], metadata_props: ["labels" : "cat", "labels" : "cat,dog"]>
g (float[N,3] x) => (float[N,3] y) {
  y = Relu(x)
})",
        },
    .check_model = check,
};

}  // namespace onnxlint::rules::duplicate_metadata_key

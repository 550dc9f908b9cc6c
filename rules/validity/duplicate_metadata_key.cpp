#include "linter/engine/context.h"
#include "linter/model/name_map.h"

namespace onnxlint::rules::duplicate_metadata_key {
namespace {

struct Entries {
  std::string_view first_value;
  std::string_view last_value;
  std::size_t count = 0;
};

void check(const Model& model, Context& context) {
  NameMap<Entries> by_key;
  std::vector<std::string_view> repeated;
  for (const MetadataEntry& entry : model.metadata.entries) {
    Entries& entries = by_key[entry.key];
    if (++entries.count == 1) entries.first_value = entry.value;
    if (entries.count == 2) repeated.push_back(entry.key);
    entries.last_value = entry.value;
  }
  for (const std::string_view key : repeated) {
    const Entries entries = by_key.get(key);
    // The values are not shown: metadata can hold secrets.
    Report report = context.report(model, "the model's metadata has {} entries for key {}", entries.count, quote(key));
    if (entries.first_value != entries.last_value) report.note("their values differ, and ONNX Runtime keeps the last");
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

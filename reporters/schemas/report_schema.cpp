#include "reporters/schemas/parts.h"
#include "reporters/schemas/schemas.h"

namespace onnxlint::schemas {
namespace {

// A model may state any version, even a negative one.
Json stated_version() { return with({}, "type", "integer"); }

Json location_record() {
  return record({{"graph", text()},
                 {"node", text()},
                 {"op_type", text()},
                 {"value", text()},
                 {"module", text(), "The PyTorch module, such as `head.score`."},
                 {"byte_offset", whole_number(), "In a binary model, counted from 0."},
                 {"byte_length", whole_number(1)},
                 {"line", whole_number(1), "In a text model, counted from 1."},
                 {"column", whole_number(1), "In Unicode code points."}});
}

Json source_record() {
  return record({{"path", text()},
                 {"line", whole_number()},
                 {"column", whole_number(1)},
                 {"function", text()},
                 {"code", text(), "The line as it reads now."},
                 {"in_workspace", boolean(), "If not, the path is the model's untrusted text: do not open it."},
                 {"changed", boolean(), "The line is not the one that was exported."}},
                {"path", "line", "in_workspace"});
}

Json safety() { return choice({"safe", "unsafe"}); }

Json finding_record() {
  return record(
      {{"rule", text()},
       {"category", choice(category_names())},
       {"severity", severities()},
       {"message", text(), "What is wrong."},
       {"notes", list_of(text()), "The evidence."},
       {"help", text(), "What to do."},
       {"location", location_record()},
       {"source", source_record(), "The line of Python that made the node."},
       {"fix", record({{"safety", safety()}, {"title", text()}}, {"safety", "title"}), "What `--fix` would do."},
       {"subject", text(), "The name that `[[allow]]` matches."},
       {"excerpt", text(), "The node or declaration in ONNX's text syntax."},
       {"fingerprint", text(), "It outlives a re-export that only reorders nodes."}},
      {"rule", "category", "severity", "message", "notes", "location", "fingerprint"});
}

Json pairs(const Key& first, const Key& second) { return list_of(record({first, second}, {first.name, second.name})); }

Json real_or_null() { return with({}, "type", Json::array({"number", "null"})); }

Json side_path_record() {
  const Json trigger =
      record({{"place", text()}, {"shape", list_of(whole_number())}, {"values", list_of(real_or_null())}},
             {"place", "shape", "values"});
  return record({{"input", text(), "Where it starts."},
                 {"graph", text()},
                 {"value", text(), "Where it joins."},
                 {"gate", boolean()},
                 {"description", text()},
                 {"nodes", list_of(text())},
                 {"triggers", list_of(trigger)}},
                {"input", "graph", "value", "gate", "description", "nodes"});
}

Json inventory_record() {
  const Json outlier = record({{"name", text()}, {"magnitude", real_or_null()}, {"neighbours", real_or_null()}},
                              {"name", "magnitude", "neighbours"});
  const Json file = record(
      {{"path", text()}, {"bytes", whole_number()}, {"sha256", text()}, {"problem", text(), "Why it has no hash."}},
      {"path"});
  const Json weight = record({{"name", text()},
                              {"type", text()},
                              {"min", number()},
                              {"max", number()},
                              {"mean", number()},
                              {"deviation", number()},
                              {"zeros", whole_number()},
                              {"non_finite", whole_number()}},
                             {"name", "type", "zeros", "non_finite"});
  return record({{"files", list_of(file), "The model and its external data."},
                 {"producer", text()},
                 {"ir_version", stated_version()},
                 {"opsets", pairs({"domain", text()}, {"version", stated_version()})},
                 {"inputs", pairs({"name", text()}, {"type", text()})},
                 {"outputs", pairs({"name", text()}, {"type", text()})},
                 {"nodes", whole_number()},
                 {"operators", pairs({"name", text()}, {"count", whole_number()})},
                 {"custom_domains", list_of(text())},
                 {"parameters", whole_number()},
                 {"tensors", whole_number()},
                 {"tensor_bytes", whole_number()},
                 {"metadata", pairs({"key", text()}, {"value", text()})},
                 {"weights", list_of(weight)},
                 {"side_paths", list_of(side_path_record()), "The ways around the main layers."},
                 {"out_of_scale", list_of(outlier), "Weights that are far larger than their neighbours."},
                 {"leaks", list_of(text()), "Where data crosses between samples."},
                 {"ruled_out", list_of(text())},
                 {"checked", list_of(text())},
                 {"not_checked", list_of(text())}},
                {"files", "checked", "not_checked"});
}

Json file_record() {
  const Json fixed = record({{"rule", text()}, {"safety", safety()}, {"title", text()}}, {"rule", "safety", "title"});
  return record({{"path", text()},
                 {"complete", boolean(), "False if the analysis did not finish."},
                 {"skipped", list_of(text()), "The checks that were left out, wholly or in part."},
                 {"not_checked", list_of(text()), "The same in words."},
                 {"baselined", whole_number(1), "How many findings the baseline holds back."},
                 {"fixed", list_of(fixed), "What `--fix` did."},
                 {"findings", list_of(defined("finding"))},
                 {"inventory", defined("inventory")}},
                {"path", "complete", "findings"});
}

Json summary_record() {
  return record({{"files", whole_number()},
                 {"errors", whole_number()},
                 {"warnings", whole_number()},
                 {"notes", whole_number()},
                 {"allowed", whole_number(1)},
                 {"baselined", whole_number(1)},
                 {"fixable", whole_number(1)},
                 {"unsafely_fixable", whole_number(1)},
                 {"fixed", whole_number(1)},
                 {"unchanged", whole_number(), "The models that `--changed-since` left out."},
                 {"incomplete", whole_number(1), "The files whose analysis did not finish."}},
                {"files", "errors", "warnings", "notes"});
}

}  // namespace

std::string report_schema() {
  const Json top = record({{"version", with({}, "const", 1), "Keys may be added without a change of it."},
                           {"config", text(), "The path of the configuration that was read."},
                           {"rules_off", list_of(text()), "The default rules that are off for any of the files."},
                           {"files", list_of(defined("file-report"))},
                           {"failures", list_of(text()), "A message for each path that could not be checked."},
                           {"summary", summary_record()}},
                          {"version", "files", "summary"});
  return document("Report", top,
                  {{"file-report", file_record()},
                   {"finding", finding_record()},
                   {"inventory", inventory_record(), "What a model is made of. Only `audit` gives it."}});
}

}  // namespace onnxlint::schemas

#include "linter/load/text/protobuf_forms.h"

#include <google/protobuf/io/tokenizer.h>
#include <google/protobuf/text_format.h>
#include <google/protobuf/util/json_util.h>
#include <onnx/onnx_pb.h>

#include <algorithm>
#include <array>

#include "linter/load/text/scanner.h"
#include "linter/load/wire.h"
#include "linter/text/plain_text.h"

namespace onnxlint {
namespace {

// As text format spells them, and then as JSON may.
constexpr auto model_fields = std::to_array<std::string_view>(
    {"ir_version",      "opset_import",  "producer_name", "producer_version", "domain",
     "model_version",   "doc_string",    "graph",         "metadata_props",   "training_info",
     "functions",       "configuration", "irVersion",     "opsetImport",      "producerName",
     "producerVersion", "modelVersion",  "docString",     "metadataProps",    "trainingInfo"});

bool is_model_field(std::string_view name) { return std::ranges::find(model_fields, name) != model_fields.end(); }

}  // namespace

bool starts_protobuf_text(std::string_view head) {
  Scanner in(head);
  const std::string_view first = in.identifier();
  return in.at_any_of(":{<") && (is_model_field(first) || contains(head, "\nir_version:"));
}

bool starts_protobuf_json(std::string_view head) {
  Scanner in(head);
  if (!in.accept("{")) return false;
  const auto has = [&](std::string_view key) { return contains(head, key); };
  if (has("\"ir_version\"") || has("\"irVersion\"")) return true;
  // With sorted keys, the version comes after the graph.
  return in.accept("\"") && is_model_field(in.identifier()) && (has("\"graph\"") || has("\"functions\""));
}

#ifdef ONNX_USE_LITE_PROTO

// The lite runtime has no field names.
EncodedModel parse_protobuf_text(std::string_view /*text*/) {
  throw SyntaxError("this build's libonnx uses protobuf's lite runtime, which cannot read this form", {1, 1});
}

EncodedModel parse_protobuf_json(std::string_view text) { return parse_protobuf_text(text); }

#else

namespace {

namespace protobuf = google::protobuf;

// Protobuf's sentence as a clause of ours.
std::string as_clause(std::string_view sentence) {
  std::string clause(sentence);
  clause.erase(std::ranges::unique(clause, [](char a, char b) { return a == ' ' && b == ' '; }).begin(), clause.end());
  clause.erase(0, clause.find_first_not_of(' '));
  if (clause.ends_with('.')) clause.pop_back();
  if (clause.size() > 1 && clause[0] >= 'A' && clause[0] <= 'Z' && clause[1] >= 'a') clause[0] += 'a' - 'A';
  constexpr std::size_t longest = 300;
  return clause.size() > longest ? clause.substr(0, longest) + "..." : clause;
}

// Protobuf counts from 0 and in bytes, with tab stops.
TextPlace true_place(std::string_view text, int line, int column) {
  std::size_t at = 0;
  for (; line > 0 && at < text.size(); ++at) line -= static_cast<int>(text[at] == '\n');
  for (int counted = 0; counted < column && at < text.size(); ++at) counted += text[at] == '\t' ? 8 - (counted % 8) : 1;
  return place_after(text.substr(0, at));
}

struct FirstError : protobuf::io::ErrorCollector {
  void RecordError(int at_line, protobuf::io::ColumnNumber at_column, absl::string_view text) override {
    if (!message.empty()) return;
    message = text;
    line = at_line;
    column = at_column;
  }

  std::string message;
  int line = 0;
  int column = 0;
};

// The place is only in the words: "invalid JSON in ... near 3:7 (offset 41): what".
SyntaxError json_error(std::string_view text, std::string_view message) {
  if (message.ends_with("EOF")) return {"the file ends early, as if truncated", place_after(text)};
  constexpr std::string_view marker = "(offset ";
  const std::size_t start = message.find(marker);
  const std::size_t end = message.find("):", start);
  if (end == std::string_view::npos) return {as_clause(message), {1, 1}};
  const std::string_view digits = trimmed(message.substr(start + marker.size(), end - start - marker.size()));
  const std::size_t offset = number_in<std::size_t>(digits).value_or(0);
  return {as_clause(message.substr(end + 2)), place_after(text.substr(0, offset))};
}

}  // namespace

EncodedModel parse_protobuf_text(std::string_view text) {
  FirstError error;
  protobuf::TextFormat::Parser parser;
  parser.RecordErrorsTo(&error);
  parser.SetRecursionLimit(deepest_message);
  onnx::ModelProto model;
  if (!parser.ParseFromString(text, &model)) {
    throw SyntaxError(as_clause(error.message), true_place(text, error.line, error.column));
  }
  return {.bytes = model.SerializeAsString()};
}

EncodedModel parse_protobuf_json(std::string_view text) {
  onnx::ModelProto model;
  if (const absl::Status status = protobuf::util::JsonStringToMessage(text, &model); !status.ok()) {
    throw json_error(text, status.message());
  }
  return {.bytes = model.SerializeAsString()};
}

#endif

}  // namespace onnxlint

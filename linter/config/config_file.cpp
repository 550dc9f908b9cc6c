#include "linter/config/config_file.h"

#include "linter/text/encoding.h"
#include "linter/text/spelling.h"
#include "linter/text/toml_values.h"

namespace onnxlint {
namespace {

// Otherwise `[tool.ONNXLint]` would pass for another tool's.
void refuse_misspelt_section(const toml::table& document) {
  for (const auto& [outer, tools] : document) {
    if (lower_case(outer.str()) != "tool" || !tools.is_table()) continue;
    for (const auto& [tool, settings] : *tools.as_table()) {
      if (lower_case(tool.str()) != "onnxlint" || (outer.str() == "tool" && tool.str() == "onnxlint")) continue;
      toml_values::fail(tool.source(), "write `tool.onnxlint` in lower case");
    }
  }
}

}  // namespace

struct ConfigFile::Document {
  toml::table whole;
  const toml::node* top = nullptr;
  toml::key key{"tool.onnxlint"};
};

std::optional<ConfigFile> ConfigFile::parse(std::string_view text, const std::string& name, const std::string& folder) {
  const std::string decoded = decode_text(text);
  const bool is_pyproject = lower_case('/' + name).ends_with("/pyproject.toml");
  // The faults of a file that does not concern us are not ours to report.
  if (is_pyproject && lower_case(decoded).find("onnxlint") == std::string::npos) return std::nullopt;

  const auto document = std::make_shared<Document>();
  document->whole = toml_values::parse_document(decoded, name);
  refuse_misspelt_section(document->whole);
  const toml::node* const section = document->whole["tool"]["onnxlint"].node();
  if (is_pyproject && !section) return std::nullopt;
  // Any other file may have that section too, but then nothing else.
  document->top = section && (is_pyproject || document->whole.size() == 1) ? section : &document->whole;

  ConfigFile file;
  file.name_ = name;
  file.folder_ = folder;
  file.document_ = document;
  return file;
}

toml_values::Entry ConfigFile::top() const { return {&document_->key, document_->top}; }

}  // namespace onnxlint

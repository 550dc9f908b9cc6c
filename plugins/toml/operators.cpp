#include "plugins/toml/operators.h"

#include <array>

#include "linter/text/formatting.h"
#include "plugins/declared/signature.h"

namespace onnxlint::plugins::custom {
namespace {

Signature read_signature(const toml_values::Entry& table) {
  using toml_values::Entry;
  const auto texts_of = [](const Entry& entry) { return mapped(entry.string_or_list(), &Entry::string); };
  Signature signature;
  for (const Entry& entry : table.table()) {
    const std::string_view key = entry.name();
    if (key == "name") {
      signature.name = entry.string();
    } else if (key == "since" || key == "version") {
      (key == "since" ? signature.since : signature.version) = entry.count();
    } else if (key == "inputs" || key == "outputs") {
      (key == "inputs" ? signature.inputs : signature.outputs) = texts_of(entry);
    } else if (key == "attributes") {
      signature.attributes = texts_of(entry);
    } else if (key == "types") {
      for (const Entry& each : entry.table()) signature.types.emplace_back(each.name(), separated(texts_of(each), " "));
    } else {
      entry.fail_unknown("key", std::to_array<std::string_view>(
                                    {"name", "since", "version", "types", "inputs", "outputs", "attributes"}));
    }
  }
  if (signature.name.empty()) {
    toml_values::fail(table.node->source(), "this `[[operator]]` needs a `name`, such as \"com.acme.Warp\"");
  }
  return signature;
}

}  // namespace

void declare_operators(const toml_values::Entry& tables, DomainBuilder& builder) {
  for (const toml_values::Entry& table : tables.repeated_tables()) {
    const Signature signature = read_signature(table);
    toml_values::at(table.node->source(), [&] { declare_operator(builder, signature); });
  }
}

}  // namespace onnxlint::plugins::custom

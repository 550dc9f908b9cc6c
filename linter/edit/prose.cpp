#include "linter/edit/prose.h"

#include <algorithm>
#include <array>
#include <string>

#include "linter/edit/fields.h"
#include "linter/load/wire_schema.h"

namespace onnxlint {
namespace {

using Visit = std::function<void(const Prose&)>;
using enum Prose::Reader;

struct ProseField {
  Content owner;
  std::uint32_t number;
  std::string_view label;
  Prose::Reader reader = people;
};

constexpr std::string_view doc_string = "doc_string";
constexpr auto prose_fields = std::to_array<ProseField>({
    {Content::model, field::model::producer_name, "producer_name", applications},
    {Content::model, field::model::producer_version, "producer_version", applications},
    {Content::model, field::model::doc, doc_string, applications},
    {Content::graph, field::graph::name, "name", applications},
    {Content::graph, field::graph::doc, doc_string, applications},
    {Content::function, field::function::doc, doc_string},
    {Content::node, field::node::doc, doc_string},
    {Content::attribute, field::attribute::doc, doc_string},
    {Content::value_info, field::value_info::doc, doc_string},
    {Content::tensor, field::tensor::doc, doc_string},
});

// Entries also locate data and bind the names of values.
bool is_binding(Content owner, std::uint32_t number) {
  return owner == Content::training_info || owner == Content::annotation || owner == Content::type ||
         (owner == Content::tensor && number == field::tensor::external_data);
}

void visit_entry(const WireMessage& entry, Content owner, const Visit& visit) {
  std::string key;
  for (WireMessage part = entry; part.next();) {
    if (part.tag() == bytes_tag(field::entry::key)) key = part.text();
  }
  // Only what exporters record about a model's origin is known to mean nothing to an application.
  const bool is_trace = owner != Content::model && (key.starts_with("pkg.") || key.ends_with("stack_trace"));
  for (WireMessage part = entry; part.next();) {
    if (part.tag() != bytes_tag(field::entry::value)) continue;
    visit({is_trace ? people : applications, key, true, part.text(), part.field(), part.content()});
  }
}

void visit_message(WireMessage message, Content owner, const Visit& visit) {
  while (message.next()) {
    const std::optional<Content> content = content_of(message, owner);
    if (content == Content::entry) {
      if (!is_binding(owner, message.field())) visit_entry(message.message(), owner, visit);
    } else if (content && is_message(*content)) {
      visit_message(message.message(), *content, visit);
    } else if (content == Content::bytes) {
      const auto* const known = std::ranges::find_if(
          prose_fields, [&](const ProseField& each) { return each.owner == owner && each.number == message.field(); });
      if (known == prose_fields.end()) continue;
      visit({known->reader, known->label, false, message.text(), message.field(), message.content()});
    }
  }
}

}  // namespace

void for_each_prose(const Model& model, const Visit& visit) {
  visit_message(WireMessage(*model.bytes), Content::model, visit);
}

}  // namespace onnxlint

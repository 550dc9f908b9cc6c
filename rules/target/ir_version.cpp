#include "rules/target/ir_version.h"

#include <array>
#include <limits>

#include "linter/edit/edits.h"
#include "linter/edit/fields.h"
#include "linter/load/wire_schema.h"
#include "linter/ops/schema.h"
#include "linter/shapes/inference.h"

namespace onnxlint {
namespace {

// Below it, an initializer that is also an input means something else.
constexpr std::int64_t lowest_version = 4;
constexpr std::int64_t unknown_version = std::numeric_limits<std::int64_t>::max();

struct Addition {
  Content owner;
  std::uint32_t field;
  std::int64_t version;
};

constexpr auto additions = std::to_array<Addition>({
    {Content::graph, 14, 5},      // quantization_annotation
    {Content::graph, 15, 6},      // sparse_initializer
    {Content::attribute, 22, 6},  // sparse_tensor
    {Content::attribute, 23, 6},  // sparse_tensors
    {Content::type, 4, 6},        // sequence_type
    {Content::type, 5, 6},        // map_type
    {Content::model, 20, 7},      // training_info
    {Content::model, 25, 8},      // functions
    {Content::attribute, 14, 8},  // tp
    {Content::attribute, 15, 8},  // type_protos
    {Content::type, 8, 8},        // sparse_tensor_type
    {Content::type, 9, 8},        // optional_type
    {Content::function, 11, 9},   // attribute_proto
    {Content::function, 13, 10},  // overload
    {Content::node, 8, 10},       // overload
    {Content::model, 26, 11},     // configuration
    {Content::node, 10, 11},      // device_configurations
});

std::int64_t version_of(ElementType type) {
  if (type == ElementType::undefined) return lowest_version;
  return is_known(type) ? ir_version_of(type) : unknown_version;
}

std::int64_t version_of_fields(WireMessage message, Content owner) {
  std::int64_t version = lowest_version;
  while (message.next()) {
    const std::optional<Content> content = content_of(message, owner);
    if (!content) return unknown_version;
    if (content == Content::bytes && message.content().length == 0) continue;
    for (const Addition& addition : additions) {
      if (addition.owner == owner && addition.field == message.field()) version = std::max(version, addition.version);
    }
    if ((owner == Content::tensor && message.field() == field::tensor::element) ||
        (owner == Content::tensor_type && message.field() == field::tensor_type::element)) {
      version = std::max(version, version_of(static_cast<ElementType>(message.integer())));
    }
    if (is_message(*content)) version = std::max(version, version_of_fields(message.message(), *content));
  }
  return version;
}

std::int64_t least_version(Context& context) {
  const Model& model = context.model();
  if (model.ir_version > newest_ir_version()) return unknown_version;
  std::int64_t version = version_of_fields(WireMessage(*model.bytes), Content::model);
  for (const Graph* graph : model.graphs) {
    for (const Value* value : graph->values) {
      version = std::max(version, version_of(context.get<Inference>().of(value).element));
    }
  }
  return version;
}

}  // namespace

void offer_ir_version(Report& report, std::int64_t version, Context& context) {
  if (context.model().ir_version <= version || least_version(context) > version) return;
  report.fix(fmt::format("lower the IR version to {}", version), [&](Edits& edits) {
    edits.set(edits.root(), field::model::ir_version, integer_field(field::model::ir_version, version));
  });
}

}  // namespace onnxlint

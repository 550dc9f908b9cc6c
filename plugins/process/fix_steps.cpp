#include "plugins/process/fix_steps.h"

#include "linter/text/mapped.h"
#include "plugins/offered_fix.h"

namespace onnxlint::plugins::protocol {
namespace {

void take_step(FixStep& step, const ModelMessage& parts, GraphChange& change) {
  const auto operand_of = [&](std::optional<std::int64_t> number) -> Operand {
    if (number >= 0) return {&numbered(parts.values, static_cast<std::uint64_t>(*number), "value")};
    return {.added = 0 - static_cast<std::size_t>(number.value_or(0))};
  };
  const Node* const node = step.node ? &numbered(parts.nodes, *step.node, "node") : nullptr;
  switch (step.kind) {
    case FixStep::Kind::add_tensor:
      for (const long double element : step.elements) step.tensor.push(element);
      change.add_tensor(step.name, std::move(step.tensor));
      break;
    case FixStep::Kind::add_node:
      change.add_node(step.name, mapped(step.operands, operand_of), step.number);
      break;
    case FixStep::Kind::set_attribute:
      change.set_attribute(node, std::move(step.attribute));
      break;
    case FixStep::Kind::set_operator:
      change.set_operator(*node, step.name);
      break;
    case FixStep::Kind::set_input:
      change.set_input(*node, step.number, operand_of(step.operands.front()));
      break;
    case FixStep::Kind::replace:
      change.replace(numbered(parts.values, step.number, "value"), operand_of(step.operands.front()));
      break;
    case FixStep::Kind::remove:
      change.remove(*node);
      break;
  }
}

}  // namespace

void take_fix(OfferedFix fix, Child& child, const ModelMessage& parts, Report& report, Context& context) {
  for (FixStep& step : fix.steps) {
    if (step.kind == FixStep::Kind::add_tensor) step.tensor.raw_data = child.read_bytes(step.number);
  }
  offer_fix(context, report, fix.title, fix.is_safe, [&](GraphChange& change) {
    if (!fix.failure.empty()) throw FixRefused(fix.failure);
    for (FixStep& step : fix.steps) take_step(step, parts, change);
  });
}

}  // namespace onnxlint::plugins::protocol

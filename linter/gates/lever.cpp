#include "linter/gates/lever.h"

#include "linter/ops/traits.h"

namespace onnxlint::gates {
namespace {

constexpr int most_spreading_steps = 16;
constexpr int most_detecting_steps = 64;
constexpr float most_channels = 4;

bool bends(const Signal& step) {
  const Node& node = *step.node;
  const Role role = role_of(*node.op);
  if (role == Role::divide) return node.input(0) != step.parent->value;
  if (role == Role::other && has_trait(node, Trait::elementwise)) return !node.is("Neg") && !node.is("Sqrt");
  return role == Role::equal || role == Role::order || role == Role::hard_step || role == Role::soft_step ||
         role == Role::position || role == Role::any || role == Role::all || has_trait(node, Trait::softmax);
}

bool are_different_parts(std::span<const Signal* const> operands) {
  const auto is_cut = [](const Signal* each) { return each->share < 1; };
  return operands.size() == 2 && std::ranges::all_of(operands, is_cut) && operands[0]->input == operands[1]->input &&
         operands[0]->line.view != operands[1]->line.view;
}

// False if the step does more than to scale and to spread its operand.
bool spread(const Signal& step, const Gauge& gauge, Lever& lever) {
  const Node& node = *step.node;
  const Role role = role_of(*node.op);
  const bool moves = role == Role::copy || role == Role::cast || node.is("Pad") || node.is("Neg");
  if (moves || role == Role::add || role == Role::subtract) return true;
  const bool picks = role == Role::layer || role == Role::lookup || role == Role::choose;
  if (role != Role::multiply && !(picks && gauge.count(step.parent->value).value_or(2) <= 1)) return false;
  double most = 0;
  for (const Value* input : node.inputs) {
    const TensorStats* stats = gauge.stats(input);
    if (!stats || gauge.range(input).reach.is_mask) continue;
    most = std::max({most, stats->max, -stats->min});
    if (stats->min != stats->max) lever.payload = input;
  }
  if (most > 0) lever.gain *= most;
  return true;
}

}  // namespace

std::optional<Lever> lever_of(const Join& join, const Trace& trace, const Gauge& gauge) {
  Lever lever;
  const Signal* at = join.side;
  for (int steps = 0; steps < most_spreading_steps && at->operand_count == 1 && spread(*at, gauge, lever); ++steps)
    at = at->parent;
  if (gauge.count(at->value).value_or(2) > 1) return std::nullopt;
  lever.verdict = at;
  bool takes_level = false;
  for (int steps = 0; steps < most_detecting_steps && at->parent && !trace.fate(*at).is_main; ++steps) {
    lever.is_bent = lever.is_bent || (at->layers == lever.verdict->layers && bends(*at));
    const bool compares = has_trait(*at->node, Trait::broadcasts | Trait::layer) && at->operand_count == 1;
    for (const Value* input :
         at->node->inputs.first(compares ? std::min<std::size_t>(at->node->inputs.size(), 2) : 0)) {
      const TensorStats* stats = gauge.stats(input);
      if (stats && stats->min != stats->max && static_cast<float>(stats->count) > most_channels) lever.key = input;
    }
    const Role role = role_of(*at->node->op);
    takes_level = takes_level || role == Role::sum || role == Role::norm;
    lever.relates_parts = lever.relates_parts || are_different_parts(trace.operands_of(*at));
    at = at->parent;
  }
  lever.relates_parts = lever.relates_parts && !takes_level && !lever.verdict->is_learned();
  return lever;
}

}  // namespace onnxlint::gates

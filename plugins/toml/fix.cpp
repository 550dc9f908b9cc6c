#include "plugins/toml/fix.h"

#include "linter/analysis/implied_attributes.h"
#include "linter/shapes/inference.h"
#include "linter/text/plain_text.h"
#include "plugins/hosted_rule.h"
#include "plugins/offered_fix.h"

namespace onnxlint::plugins::custom {
namespace {

const Names fix_keys{"title", "safe", "replace", "op", "inputs", "attributes", "remove-attributes"};

void add_item(const Entry& entry, Expression& literal) {
  if (entry.node->is_string() && literal.numbers.empty()) {
    literal.kind = Expression::Kind::texts;
    literal.texts.push_back(entry.string());
  } else if (!literal.texts.empty() || !(entry.node->is_number() || entry.node->is_boolean())) {
    entry.fail_expecting("a number, a string, or a list of either");
  } else if (entry.node->is_floating_point()) {
    literal.numbers.push_back({entry.node->as_floating_point()->get()});
  } else {
    const std::int64_t number =
        entry.node->is_boolean() ? std::int64_t{entry.boolean()} : entry.node->as_integer()->get();
    literal.numbers.push_back({static_cast<long double>(number), true});
  }
}

Expression literal_of(const Entry& entry) {
  Expression literal{
      .kind = Expression::Kind::numbers, .key = std::string(entry.name()), .is_list = entry.node->is_array()};
  for (const Entry& item : literal.is_list ? entry.list() : std::vector{entry}) add_item(item, literal);
  return literal;
}

Replacement read_value(const Entry& entry, std::span<const CaptureName> names) {
  Expression expression = entry.node->is_string() ? toml_values::parsed(entry, parse_expression) : literal_of(entry);
  return toml_values::at(entry.node->source(),
                         [&] { return Replacement(std::move(expression), Replacement::Role::value, names); });
}

// The type that a number must have to be this input of the node.
ElementType type_for_input(const Node& node, std::size_t index, const Mending& mending) {
  const auto& inference = mending.analyses.get<Inference>();
  if (node.input(index)) return inference.of(node.input(index)).element;
  const Schema* const schema = best_schema(*node.op);
  const Parameter* const parameter = schema ? schema->inputs.at(index) : nullptr;
  const ElementType first = inference.of(node.input(0)).element;
  return parameter ? parameter->types.only_tensor().value_or(first) : first;
}

}  // namespace

CustomFix::CustomFix(const Entry& table, std::span<const CaptureName> names) {
  const auto refuse = [&](std::string_view why) { toml_values::fail(table.node->source(), why); };
  if (names.empty()) refuse("a `policy` has no fix");
  for (const Entry& entry : table.table()) read_key(entry, names);
  const bool edits_node =
      !operator_.empty() || !attributes_.empty() || !removed_attributes_.empty() || !inputs_.empty();
  if (title_.outline().empty()) refuse("this `fix` needs a `title` that says what it does");
  if (!edits_node && !replacement_)
    refuse("this `fix` needs `replace`, `op`, `inputs`, `attributes` or `remove-attributes`");
  if (edits_node && !names.front().is_node) refuse("the `fix` of a `match-value` can only `replace` the value");
}

void CustomFix::read_key(const Entry& entry, std::span<const CaptureName> names) {
  const std::string_view key = entry.name();
  if (key == "title") {
    title_ = toml_values::parsed(entry, [&](std::string_view text) { return Message(text, names); });
  } else if (key == "safe") {
    is_safe_ = entry.boolean();
  } else if (key == "replace") {
    replacement_ = read_value(entry, names);
  } else if (key == "op") {
    operator_ = entry.string();
    toml_values::at(entry.node->source(), [&] { normalise_operator(operator_); });
  } else if (key == "remove-attributes") {
    removed_attributes_ = mapped(entry.string_or_list(), &Entry::string);
  } else if (key == "attributes") {
    for (const Entry& each : entry.table())
      attributes_.emplace_back(literal_of(each), Replacement::Role::attribute, names);
  } else if (key == "inputs") {
    for (const Entry& each : entry.table()) {
      const auto position = number_in<std::size_t>(each.name());
      if (!position) toml_values::fail(each.key->source(), "give the input's position, from `0` up");
      inputs_.emplace_back(*position, read_value(each, names));
    }
  } else {
    entry.fail_unknown("key", fix_keys);
  }
}

std::string CustomFix::manual() const { return fmt::format("{}: {}.", is_safe_ ? "Safe" : "Unsafe", title_.outline()); }

void CustomFix::record(const Mending& mending) const {
  GraphChange& change = mending.change;
  const Node* const node = mending.subject.node;
  if (!operator_.empty()) change.set_operator(*node, operator_);
  for (const std::string& name : removed_attributes_) change.set_attribute(node, {name});
  for (const Replacement& each : attributes_) change.set_attribute(node, each.attribute(mending));
  for (const auto& [index, input] : inputs_) {
    Mending typed = mending;
    typed.usual_type = type_for_input(*node, index, mending);
    change.set_input(*node, index, input.build(typed));
  }
  if (!replacement_) return;
  const Value* const old = node ? node->output(0) : mending.subject.value;
  const Operand operand = replacement_->build(mending);
  if (!old || operand == Operand()) throw NotKnown();
  change.replace(*old, operand);
}

void CustomFix::offer(Context& context, Report& report, const Datum& subject, conditions::Evaluator& evaluator) const {
  const Value* const result = subject.node ? subject.node->output(0) : subject.value;
  // It is worked out even if it is not to be applied, so that none is announced that the model cannot have.
  GraphChange recorded;
  std::string refusal;
  try {
    record({recorded, subject, evaluator, context.analyses(), context.get<Inference>().of(result).element});
  } catch (const NotKnown&) {
    return;
  } catch (const FixRefused& refused) {
    refusal = refused.what();
  }
  offer_fix(context, report, title_.render(subject, evaluator), is_safe_, [&](GraphChange& change) {
    if (!refusal.empty()) throw FixRefused(refusal);
    change = std::move(recorded);
  });
}

}  // namespace onnxlint::plugins::custom

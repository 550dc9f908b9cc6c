#include "plugins/toml/replacement.h"

#include <cmath>

#include "linter/analysis/implied_attributes.h"
#include "linter/model/wording.h"
#include "linter/ops/custom_operators.h"
#include "linter/shapes/inference.h"
#include "plugins/hosted_rule.h"

namespace onnxlint::plugins::custom {
namespace {

const Schema* schema_named(std::string_view name, const Model& model) {
  const std::size_t dot = name.rfind('.');
  const std::string_view domain = dot == std::string_view::npos ? "" : name.substr(0, dot);
  return best_schema({.domain = domain,
                      .type = name.substr(dot + 1),
                      .opset = imported_version(model.opsets, domain).value_or(1),
                      .custom = model.custom_domains ? model.custom_domains->find(domain) : nullptr});
}

// The numbers or texts that a literal or a path gives.
Datum content_of(const Expression& written, const std::optional<FieldPath>& path, const Mending& mending) {
  if (path) {
    Datum read = path->read(mending.subject, mending.evaluator);
    const auto is_plain = [](const Datum& item) { return item.is(Datum::Kind::number) || item.is(Datum::Kind::text); };
    if (!std::ranges::all_of(read.as_list(), is_plain)) throw NotKnown();
    return read;
  }
  Datum list = conditions::list_of(written.texts);
  for (const WrittenNumber& number : written.numbers) {
    list.items.push_back(datum_of(number.value));
    list.items.back().is_single = !number.is_integer;
  }
  return written.is_list ? list : list.items.front();
}

}  // namespace

Replacement::Replacement(Expression expression, Role role, std::span<const CaptureName> names) {
  using Kind = Expression::Kind;
  std::vector<Expression> operands = std::exchange(expression.operands, {});
  std::vector<Expression> attributes = std::exchange(expression.attributes, {});
  written_ = std::move(expression);
  const Kind kind = written_.kind;
  if (kind == Kind::choice || kind == Kind::rest || written_.is_optional || written_.is_constant ||
      !written_.label.empty()) {
    throw UserError("`|`, `...`, `?`, `const` and labels belong in a pattern, not in a fix");
  }
  if (kind == Kind::name) path_.emplace(written_.word, names);
  const std::string_view part = path_ ? path_->part() : "";
  if (role == Role::attribute && (kind == Kind::call || kind == Kind::anything || !part.empty())) {
    throw UserError(
        fmt::format("the attribute {} takes numbers or strings, such as `w.elements` or `conv.attributes.group`",
                    quote(written_.key)));
  }
  if (role == Role::value && kind == Kind::texts) throw UserError("only an attribute can be a string");
  if (part == "node")
    throw UserError(fmt::format("{} is a node; name a value, such as its `outputs.0`", quote(written_.word)));
  if (kind != Kind::call) return;
  const OperatorPattern op(written_.word, false);
  normalise_operator(written_.word);
  for (Expression& operand : operands) operands_.emplace_back(std::move(operand), Role::value, names);
  for (Expression& each : attributes) {
    op.check_attribute(each.key);
    attributes_.emplace_back(std::move(each), Role::attribute, names);
  }
}

NewAttribute Replacement::attribute(const Mending& mending) const {
  if (path_ && path_->read(mending.subject, mending.evaluator).is(Datum::Kind::absent)) return {written_.key};
  const Datum content = content_of(written_, path_, mending);
  const std::span<const Datum> items = content.as_list();
  NewAttribute result{written_.key, content.is(Datum::Kind::list)};
  const auto is_whole = [](const Datum& item) { return !item.is_single && std::floor(item.number) == item.number; };
  if (!items.empty() && items.front().is(Datum::Kind::text)) {
    result.items = mapped(items, &Datum::text);
  } else if (std::ranges::all_of(items, is_whole)) {
    result.items = mapped(items, [](const Datum& item) { return static_cast<std::int64_t>(item.number); });
  } else {
    result.items = mapped(items, [](const Datum& item) { return static_cast<float>(item.number); });
  }
  return result;
}

// A call is taken to have the type of its first input, as most have.
ElementType Replacement::known_type(const Mending& mending) const {
  if (path_) return mending.analyses.get<Inference>().of(path_->read(mending.subject, mending.evaluator).value).element;
  return operands_.empty() ? ElementType::undefined : operands_.front().known_type(mending);
}

Operand Replacement::build(const Mending& mending, ElementType type) const {
  if (written_.kind == Expression::Kind::call) return build_call(mending);
  if (written_.kind == Expression::Kind::anything) return {};
  if (path_ && !path_->part().empty()) return {path_->read(mending.subject, mending.evaluator).value};
  const Datum content = content_of(written_, path_, mending);
  if (!is_known(type)) throw NotKnown();
  Literal literal{.type = type};
  if (content.is(Datum::Kind::list)) literal.dims.push_back(std::ssize(content.items));
  for (const Datum& item : content.as_list()) {
    if (!item.is(Datum::Kind::number)) throw FixRefused(fmt::format("{} is no number", quote(written_.word)));
    literal.push(item.number);
  }
  return mending.change.add_tensor("", std::move(literal));
}

Operand Replacement::build_call(const Mending& mending) const {
  const Schema* const schema = schema_named(written_.word, mending.analyses.model());
  // That of another input which must have the same, or else the schema's choice.
  const auto type_at = [&](std::size_t index) {
    const Parameter* const own = schema ? schema->inputs.at(index) : nullptr;
    if (!own) return mending.usual_type;
    for (std::size_t other = 0; own->type_variable && other < operands_.size(); ++other) {
      const Parameter* const theirs = schema->inputs.at(other);
      const bool is_tied = other != index && theirs && theirs->type_variable == own->type_variable;
      if (is_tied && is_known(operands_[other].known_type(mending))) return operands_[other].known_type(mending);
    }
    if (!own->types.has(ElementType::float32) && own->types.has(ElementType::int64)) return ElementType::int64;
    return own->types.only_tensor().value_or(mending.usual_type);
  };
  std::vector<Operand> inputs;
  inputs.reserve(operands_.size());
  for (const Replacement& operand : operands_) inputs.push_back(operand.build(mending, type_at(inputs.size())));
  while (!inputs.empty() && inputs.back() == Operand()) inputs.pop_back();
  const Operand output = mending.change.add_node(written_.word, std::move(inputs), 1);
  for (const Replacement& each : attributes_) mending.change.set_attribute(nullptr, each.attribute(mending));
  return output;
}

}  // namespace onnxlint::plugins::custom

#include "plugins/pattern/pattern.h"

#include <fmt/format.h>

#include <algorithm>

#include "linter/model/wording.h"
#include "linter/text/characters.h"
#include "linter/text/mapped.h"
#include "linter/text/user_error.h"

namespace onnxlint::plugins {
namespace {

using Written = Expression::Kind;

std::span<const Expression> alternatives_of(const Expression& expression) {
  return expression.kind == Written::choice ? expression.operands : std::span(&expression, 1);
}

bool is_call(const Expression& expression) { return expression.kind == Written::call; }

bool mentions(const Expression& expression, const std::string& name) {
  const auto in_operand = [&](const Expression& operand) { return mentions(operand, name); };
  return (expression.kind == Written::name && expression.word == name) ||
         std::ranges::any_of(expression.operands, in_operand);
}

// A statement that nothing reads would be no part of any match, and so would restrict nothing.
void check_statements(std::span<const Statement> statements) {
  for (std::size_t index = 0; index < statements.size(); ++index) {
    const auto& [outputs, value] = statements[index];
    const bool is_last = index + 1 == statements.size();
    if ((is_last || outputs.size() > 1) && !std::ranges::all_of(alternatives_of(value), is_call)) {
      throw UserError(is_last ? "the last line must be a call of an operator" : "only a call has several outputs");
    }
    bool is_read = is_last;
    for (const std::string& name : outputs) {
      const auto reads_it = [&](const Statement& other) { return mentions(other.value, name); };
      const auto writes_it = [&](const Statement& other) { return std::ranges::count(other.outputs, name) > 0; };
      if (name == "_") continue;
      if (std::ranges::any_of(statements.first(index), writes_it)) throw UserError(quote(name) + " is written twice");
      if (std::ranges::any_of(statements.first(index + 1), reads_it)) {
        throw UserError(quote(name) + " is read before it is written");
      }
      is_read = is_read || std::ranges::any_of(statements, reads_it);
    }
    if (is_read) continue;
    throw UserError(fmt::format("nothing reads {}, but every line must lead to the last",
                                outputs.empty() ? quote(value.word) : quote(outputs.front())));
  }
}

void check_call(const Expression& call, const OperatorPattern& op) {
  for (const Expression& attribute : call.attributes) {
    op.check_attribute(attribute.key);
    for (const Expression& value : alternatives_of(attribute)) {
      if (value.kind == Written::numbers || value.kind == Written::texts) continue;
      throw UserError(
          fmt::format("the attribute {} takes a number, a string in quotes or a list", quote(attribute.key)));
    }
  }
}

}  // namespace

GraphPattern::GraphPattern(std::string_view text) {
  std::vector<Statement> statements = parse_statements(text);
  check_statements(statements);
  for (auto& [outputs, value] : statements) {
    statements_.push_back(compile(std::move(value), outputs));
    for (const std::string& name : outputs) {
      if (name != "_") definitions_.emplace_back(slot_of(name, false), statements_.size() - 1);
    }
  }
}

std::size_t GraphPattern::slot_of(const std::string& name, bool is_node) {
  const bool is_anonymous = name.empty() || name == "_";
  const auto found = is_anonymous ? slots_.end() : std::ranges::find(slots_, name, &Slot::name);
  const auto slot = static_cast<std::size_t>(found - slots_.begin());
  if (!std::ranges::all_of(name, fits_identifier)) {
    throw UserError(fmt::format("{} is no name; an operator needs its inputs in brackets", quote(name)));
  }
  if (found == slots_.end()) slots_.push_back({is_anonymous ? "" : name, is_node});
  if (slots_[slot].is_node != is_node) throw UserError(quote(name) + " names both a node and a value");
  return slot;
}

GraphPattern::Term GraphPattern::compile(Expression expression, const std::vector<std::string>& outputs) {
  const Written kind = expression.kind;
  if (kind == Written::texts) throw UserError("only an attribute can be a string");
  std::vector<Expression> operands = std::exchange(expression.operands, {});
  Term term{.written = std::move(expression)};
  if (kind == Written::name) term.slot = slot_of(term.written.word, false);
  if (kind == Written::call) {
    check_call(term.written, term.op.emplace(term.written.word, false));
    term.slot = slot_of(term.written.label, true);
    term.outputs = mapped(outputs, [&](const std::string& name) { return slot_of(name, false); });
  }
  for (Expression& operand : operands) {
    if (operand.kind == Written::rest && (kind != Written::call || &operand != &operands.back())) {
      throw UserError("`...` stands for the remaining inputs, and so comes last");
    }
    term.operands.push_back(kind == Written::choice ? compile(std::move(operand), outputs)
                                                    : compile(std::move(operand)));
  }
  return term;
}

std::span<const GraphPattern::Term> GraphPattern::roots() const {
  const Term& last = statements_.back();
  return last.op ? std::span(&last, 1) : last.operands;
}

const GraphPattern::Term* GraphPattern::definition_of(std::size_t slot) const {
  const auto found = std::ranges::find(definitions_, slot, &std::pair<std::size_t, std::size_t>::first);
  return found == definitions_.end() ? nullptr : &statements_[found->second];
}

}  // namespace onnxlint::plugins

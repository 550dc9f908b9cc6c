// Looks for a pattern backwards from its last node. Each step hands on to `next`, and undoes itself if that fails, so
// a choice that is made early can be taken back for the sake of a later operand.

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "linter/analysis/implied_attributes.h"
#include "linter/edit/literal.h"
#include "linter/shapes/inference.h"
#include "linter/structure/dependence.h"
#include "plugins/knowledge.h"
#include "plugins/pattern/pattern.h"

namespace onnxlint::plugins {
namespace {

// More operands than this have too many groupings to try.
constexpr std::size_t most_regrouped = 8;

bool is_associative(const Node& node) {
  constexpr auto names = std::to_array<std::string_view>(
      {"Add", "And", "BitwiseAnd", "BitwiseOr", "BitwiseXor", "Max", "Min", "Mul", "Or", "Sum", "Xor"});
  return node.op->domain.empty() && std::ranges::binary_search(names, node.op->type);
}

bool is_commutative(const Node& node) { return is_associative(node) || node.is("Equal") || node.is("Mean"); }

template <class Numbers>
bool are_as_written(const Numbers& found, std::span<const WrittenNumber> written, ElementType type) {
  return std::ranges::equal(found, written, [&](auto number, const WrittenNumber& wanted) {
    if (!is_float(type)) return static_cast<long double>(number) == wanted.value;
    const auto middle = static_cast<double>(wanted.value);
    const auto real = static_cast<double>(number);
    return real >= rounded_to(type, middle - wanted.tolerance) && real <= rounded_to(type, middle + wanted.tolerance);
  });
}

bool attribute_fits(const Attribute& held, const Expression& wanted) {
  if (wanted.kind == Expression::Kind::choice) {
    return std::ranges::any_of(wanted.operands, [&](const Expression& each) { return attribute_fits(held, each); });
  }
  if (wanted.kind == Expression::Kind::texts) {
    if (const auto text = held.string()) return std::ranges::equal(std::array{*text}, wanted.texts);
    return std::ranges::equal(held.list<std::string_view>(), wanted.texts);
  }
  if (const auto number = held.integer())
    return are_as_written(std::array{*number}, wanted.numbers, ElementType::int64);
  if (const auto number = held.real()) return are_as_written(std::array{*number}, wanted.numbers, ElementType::float32);
  if (held.type == AttributeType::reals)
    return are_as_written(held.list<float>(), wanted.numbers, ElementType::float32);
  return held.type == AttributeType::integers &&
         are_as_written(held.list<std::int64_t>(), wanted.numbers, ElementType::int64);
}

class Search {
 public:
  using Part = GraphPattern::Term;
  using Next = std::function<bool()>;

  Search(const GraphPattern& pattern, const Node& root, Analyses& analyses)
      : pattern_(pattern), analyses_(analyses), found_{&root, std::vector<Match::Capture>(pattern.slots().size())} {}

  [[nodiscard]] Match result() const {
    Match match = found_;
    std::ranges::sort(match.nodes, {}, &Node::id);
    match.nodes.erase(std::ranges::unique(match.nodes).begin(), match.nodes.end());
    return match;
  }

  bool call(const Part& term, const Node& node, const Next& next) {
    if (node.graph != found_.root->graph || !term.op->matches(*node.op) || !attributes_fit(term, node)) return false;
    return bind(found_.captures[term.slot].node, &node, [&] {
      return outputs(term, node, 0, [&] { return include(node, [&] { return inputs(term, node, next); }); });
    });
  }

 private:
  using Kind = Expression::Kind;

  template <class Held>
  static bool bind(const Held*& slot, const Held* part, const Next& next) {
    if (slot) return slot == part && next();
    slot = part;
    if (next()) return true;
    slot = nullptr;
    return false;
  }

  bool include(const Node& node, const Next& next) {
    found_.nodes.push_back(&node);
    if (next()) return true;
    found_.nodes.pop_back();
    return false;
  }

  bool attributes_fit(const Part& term, const Node& node) {
    return std::ranges::all_of(term.written.attributes, [&](const Expression& wanted) {
      const Attribute* const held = analyses_.get<ImpliedAttributes>().find(node, wanted.key);
      return held && held->reference.empty() && attribute_fits(*held, wanted);
    });
  }

  bool outputs(const Part& term, const Node& node, std::size_t index, const Next& next) {
    if (index == term.outputs.size()) return next();
    return bind(found_.captures[term.outputs[index]].value, node.output(index),
                [&] { return outputs(term, node, index + 1, next); });
  }

  bool inputs(const Part& term, const Node& node, const Next& next) {
    std::span<const Part> wanted = term.operands;
    const bool takes_more = !wanted.empty() && wanted.back().written.kind == Kind::rest;
    if (takes_more) wanted = wanted.first(wanted.size() - 1);
    std::span<const Value* const> given = node.inputs;
    while (!given.empty() && !given.back()) given = given.first(given.size() - 1);
    if (given.size() > wanted.size() && !takes_more) return false;
    if (!is_commutative(node)) return in_order(wanted, node, 0, next);
    if (given.size() >= wanted.size()) return in_any_order(wanted, {given.begin(), given.end()}, next);
    if (wanted.back().written.is_optional) return in_order(wanted, node, 0, next);
    const bool may_regroup = is_associative(node) && !takes_more && wanted.size() <= most_regrouped;
    return may_regroup && split(wanted, (1U << wanted.size()) - 1, node, next);
  }

  bool in_order(std::span<const Part> wanted, const Node& node, std::size_t index, const Next& next) {
    if (index == wanted.size()) return next();
    return operand(wanted[index], node.input(index), [&] { return in_order(wanted, node, index + 1, next); });
  }

  bool in_any_order(std::span<const Part> wanted, const std::vector<const Value*>& given, const Next& next) {
    if (wanted.empty()) return next();
    for (std::size_t index = 0; index < given.size(); ++index) {
      const auto others = [&] {
        std::vector<const Value*> rest = given;
        rest.erase(rest.begin() + static_cast<std::ptrdiff_t>(index));
        return in_any_order(wanted.subspan(1), rest, next);
      };
      if (operand(wanted.front(), given[index], others)) return true;
    }
    return false;
  }

  // Shares the operands whose bits are in `set` between the node's two inputs, in every way.
  bool split(std::span<const Part> wanted, unsigned set, const Node& node, const Next& next) {
    if (node.inputs.size() != 2) return false;
    for (unsigned left = (set - 1) & set; left != 0; left = (left - 1) & set) {
      if (group(wanted, left, node, 0, [&] { return group(wanted, set ^ left, node, 1, next); })) return true;
    }
    return false;
  }

  bool group(std::span<const Part> wanted, unsigned set, const Node& parent, std::size_t index, const Next& next) {
    const Value* const value = parent.input(index);
    if (std::has_single_bit(set)) return operand(wanted[std::countr_zero(set)], value, next);
    const Node* const inner = value ? value->producer : nullptr;
    return inner && inner->graph == parent.graph && inner->is(parent.op->type) &&
           include(*inner, [&] { return split(wanted, set, *inner, next); });
  }

  bool operand(const Part& term, const Value* value, const Next& next) {
    if (!value) return term.written.is_optional && next();
    if (term.written.is_constant && !analyses_.get<Dependence>().is_constant(*value)) return false;
    switch (term.written.kind) {
      case Kind::name: {
        const Value*& slot = found_.captures[term.slot].value;
        const Part* const definition = slot ? nullptr : pattern_.definition_of(term.slot);
        return bind(slot, value, [&] { return definition ? operand(*definition, value, next) : next(); });
      }
      case Kind::numbers:
        return holds_numbers(*value, term.written.numbers) && next();
      case Kind::choice:
        return std::ranges::any_of(term.operands, [&](const Part& each) { return operand(each, value, next); });
      case Kind::call:
        // A statement's outputs are bound by their names, which settles their positions.
        return value->producer && (!term.outputs.empty() || value->producer->output(0) == value) &&
               call(term, *value->producer, next);
      default:
        return next();
    }
  }

  bool holds_numbers(const Value& value, std::span<const WrittenNumber> written) {
    const auto& inference = analyses_.get<Inference>();
    const Facts& facts = inference.of(value);
    if (!facts.count().is(std::ssize(written))) return false;
    // Inference reads the default of an input, which a caller may override.
    const auto& dependence = analyses_.get<Dependence>();
    if (!dependence.is_constant(value) && !dependence.on_input(value)) return false;
    if (!is_float(facts.element)) {
      const auto integers = inference.integers(&value);
      return integers && are_as_written(*integers, written, facts.element);
    }
    const auto reals = known_floats(value, analyses_);
    return reals && are_as_written(*reals, written, facts.element);
  }

  const GraphPattern& pattern_;
  Analyses& analyses_;
  Match found_;
};

}  // namespace

bool Match::is_exclusive() const {
  const auto is_inside = [&](const Use& use) { return std::ranges::count(nodes, use.node) > 0; };
  const auto stays_inside = [&](const Value* output) {
    return !output || (!output->is_output && std::ranges::all_of(output->uses, is_inside));
  };
  return std::ranges::all_of(
      nodes, [&](const Node* node) { return node == root || std::ranges::all_of(node->outputs, stays_inside); });
}

std::optional<Match> GraphPattern::match(const Node& root, Analyses& analyses,
                                         const std::function<bool(const Match&)>& accepts) const {
  for (const Term& term : roots()) {
    if (term.written.word != root.op->type && !term.op->schemas().empty()) continue;
    Search search(*this, root, analyses);
    if (search.call(term, root, [&] { return !accepts || accepts(search.result()); })) return search.result();
  }
  return std::nullopt;
}

std::vector<Match> GraphPattern::matches(Analyses& analyses) const {
  std::vector<Match> all;
  for (const Graph* graph : analyses.model().graphs) {
    for (const Node& node : graph->nodes) {
      analyses.model().progress->reach(node);
      if (std::optional<Match> found = match(node, analyses)) all.push_back(std::move(*found));
    }
  }
  return all;
}

}  // namespace onnxlint::plugins

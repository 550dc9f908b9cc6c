#include "plugins/toml/match.h"

#include <algorithm>
#include <set>

#include "linter/ops/schema.h"
#include "linter/text/phrases.h"
#include "linter/text/plain_text.h"
#include "plugins/knowledge.h"
#include "plugins/toml/analysed.h"

namespace onnxlint::plugins::custom {
namespace {

using Schemas = std::vector<const Schema*>;

const Names node_keys{"op", "domain", "name", "opset", "attributes", "inputs", "outputs", "live", "as"};
// These came later, so an `as` may have taken their names.
const Names analysed_node_keys{"trait", "macs", "flops"};
const Names analysed_value_keys{"bounds", "reaches", "batch-axis"};
const Names value_keys{"name",     "type",     "rank",        "shape",       "size",
                       "elements", "constant", "initializer", "model-input", "model-output",
                       "live",     "present",  "producer",    "consumers",   "as"};

Term compared(const Entry& entry, Holds holds, Fact fact) {
  return about(std::move(fact), read_datum_test(entry, holds));
}

Names joined(Names some, const Names& others) {
  some.insert(some.end(), others.begin(), others.end());
  return some;
}

Term flag(const Entry& entry, Fact fact) { return read_flag(entry, about(std::move(fact))); }
Term remembered(Term test) { return term_of(Operation::remembered, std::move(test)); }

Term parse_type(std::string_view name) {
  if (const auto type = parse_element_type(name)) return each(Operation::equal, datum_of(static_cast<int>(*type)));
  if (name == "float32" || name == "float64") {
    throw UserError(fmt::format("ONNX calls that type `{}`", name == "float32" ? "float" : "double"));
  }
  throw unknown_name("element type", name, element_type_names());
}

Term read_types(const Entry& entry) {
  if (entry.node->is_table()) return read_table(entry, {}, {}, read_types);
  Term types{.operation = Operation::either};
  for (const Entry& item : entry.string_or_list()) types.operands.push_back(toml_values::parsed(item, parse_type));
  return types.operands.size() == 1 ? std::move(types.operands.front()) : std::move(types);
}

Term read_traits(const Entry& entry) {
  if (entry.node->is_table()) return read_table(entry, {}, {}, read_traits);
  Trait any = Trait::none;
  for (const Entry& item : entry.string_or_list()) any = any | toml_values::parsed(item, parse_trait);
  return about(analysed::has_any(any));
}

// Sets `schemas` to every version of the named operators, or empties it if any is not the standard's.
Term read_operators(const Entry& entry, bool in_any_domain, Schemas& schemas) {
  schemas.clear();
  if (entry.node->is_table()) {
    return read_table(entry, {}, {}, [&](const Entry& inner) {
      Schemas ignored;
      return read_operators(inner, in_any_domain, ignored);
    });
  }
  const std::vector<OperatorPattern> patterns = read_patterns(entry, in_any_domain);
  if (std::ranges::none_of(patterns, [](const OperatorPattern& pattern) { return pattern.schemas().empty(); })) {
    for (const OperatorPattern& pattern : patterns) std::ranges::copy(pattern.schemas(), std::back_inserter(schemas));
  }
  return about([patterns](const Node& node, Analyses&) { return datum_of(any_matches(patterns, *node.op)); });
}

// Refuses an attribute that no version of the operators has.
Holds content_of_attribute(const Entry& entry, const Schemas& schemas) {
  if (schemas.empty()) return Holds::anything;
  std::set<std::string_view> names;
  std::set<Holds> kinds;
  for (const Schema* schema : schemas) {
    for (const AttributeSpec& spec : schema->attributes) {
      names.insert(spec.name);
      const bool is_string = spec.type == AttributeType::string || spec.type == AttributeType::strings;
      if (spec.name == entry.name()) kinds.insert(is_string ? Holds::text : Holds::numbers);
    }
  }
  if (kinds.empty()) {
    entry.fail_unknown("attribute", Names(names.begin(), names.end()), names.empty() ? "the operator has none" : "");
  }
  return kinds.size() == 1 ? *kinds.begin() : Holds::anything;
}

Term read_attributes(const Entry& table, const Schemas& schemas) {
  const auto read_key = [&](const Entry& entry) {
    const std::string name(entry.name());
    return read_datum_test(entry, content_of_attribute(entry, schemas), facts::attribute(name, facts::Tensors::read),
                           analysed::attribute(name));
  };
  return read_table(table, {}, read_key, [&](const Entry& inner) { return read_attributes(inner, schemas); });
}

// A condition on one side of a node or, without a side, on a list whose order means nothing.
Term read_items(const Entry& table, std::optional<facts::Side> side, const ReadTerm& read_item) {
  const auto read_key = [&](const Entry& entry) {
    if (std::optional<Term> test = read_quantifier(entry, read_item)) {
      return side ? about(facts::ports(*side), std::move(*test)) : std::move(*test);
    }
    const auto position = number_in<std::int32_t>(entry.name());
    if (position && side) return about(facts::port(*side, *position), read_item(entry));
    entry.fail_unknown("key", Names{"some", "every", "count", "any", "all", "not"},
                       fmt::format("say which are meant with {}`some` or `every`, or give their `count`",
                                   side ? "a position such as `0`, " : ""));
  };
  return read_table(table, {"some"}, read_key, [&](const Entry& inner) { return read_items(inner, side, read_item); });
}

class MatchReader {
 public:
  explicit MatchReader(std::vector<CaptureName>& captures) : captures_(captures) {}

  // `schemas` are those of the operators that an enclosing table has named.
  Term node(const Entry& table, Schemas schemas = {}, bool has_domain = false) {
    std::optional<Term> operators;
    for (const Entry& entry : table.table()) has_domain = has_domain || entry.name() == "domain";
    for (const Entry& entry : table.table()) {
      if (entry.name() != "op") continue;
      operators = read_operators(entry, has_domain, schemas);
      operators->name = "op";
    }
    const auto read_key = [&](const Entry& entry) {
      return entry.name() == "op" ? operators : node_key(entry, schemas);
    };
    return read_table(table, joined(node_keys, analysed_node_keys), read_key,
                      [&](const Entry& inner) { return node(inner, schemas, has_domain); });
  }

  Term value(const Entry& table) {
    const auto read_key = [&](const Entry& entry) -> std::optional<Term> {
      if (entry.name() == "present") return flag(entry, facts::is_present);
      if (entry.name() == "as") return capture(entry, false);
      std::optional<Term> test = value_key(entry);
      return test ? if_known(std::move(*test)) : test;
    };
    return read_table(table, joined(value_keys, analysed_value_keys), read_key,
                      [&](const Entry& inner) { return value(inner); });
  }

 private:
  std::optional<Term> node_key(const Entry& entry, const Schemas& schemas) {
    const std::string_view key = entry.name();
    if (key == "name") return compared(entry, Holds::text, facts::node_name);
    if (key == "domain") return compared(entry, Holds::domains, facts::domain);
    if (key == "opset") return compared(entry, Holds::numbers, facts::opset);
    if (key == "attributes") return read_attributes(entry, schemas);
    if (key == "live") return flag(entry, facts::is_live);
    if (key == "trait") return read_traits(entry);
    if (key == "macs") return compared(entry, Holds::numbers, analysed::macs);
    if (key == "flops") return compared(entry, Holds::numbers, analysed::flops);
    if (key == "as") return capture(entry, true);
    if (key != "inputs" && key != "outputs") return std::nullopt;
    return read_items(entry, key == "inputs" ? facts::Side::input : facts::Side::output,
                      [&](const Entry& inner) { return value(inner); });
  }

  std::optional<Term> value_key(const Entry& entry) {
    const std::string_view key = entry.name();
    const auto read_node = [&](const Entry& inner) { return remembered(node(inner)); };
    if (key == "name") return compared(entry, Holds::text, facts::value_name);
    if (key == "type") return about(facts::element_type, read_types(entry));
    if (key == "rank") return compared(entry, Holds::numbers, facts::rank);
    if (key == "shape") return compared(entry, Holds::anything, facts::shape);
    if (key == "size") return compared(entry, Holds::numbers, facts::size);
    if (key == "elements") return remembered(compared(entry, Holds::anything, analysed::elements));
    if (key == "bounds") return compared(entry, Holds::numbers, analysed::bounds);
    if (key == "reaches") return compared(entry, Holds::numbers, analysed::reaches);
    if (key == "batch-axis") return compared(entry, Holds::numbers, analysed::batch_axis);
    if (key == "constant") return flag(entry, facts::is_invariant);
    if (key == "live") return flag(entry, facts::is_live);
    if (key == "model-input") return flag(entry, facts::is_model_input);
    if (key == "model-output") return flag(entry, facts::is_model_output);
    if (key == "initializer") return flag(entry, facts::is_initializer);
    if (key == "producer") {
      return term_of(Operation::both, about(facts::has_producer), about(facts::producer, if_known(read_node(entry))));
    }
    if (key != "consumers") return std::nullopt;
    return remembered(about(facts::consumers, if_known(read_items(entry, std::nullopt, read_node))));
  }

  Term capture(const Entry& entry, bool is_node) {
    const std::string& name = entry.string();
    const bool is_key = std::ranges::count(node_keys, name) + std::ranges::count(value_keys, name) > 0;
    if (is_key || name == "node" || name == "value" || name == "graph" || name.empty() ||
        name.find_first_of(".{}") != std::string::npos) {
      toml_values::fail(entry.node->source(),
                        fmt::format("a message could not refer to {}; choose another name", quote(name)));
    }
    // Alternatives may share a name.
    const auto index =
        static_cast<std::size_t>(std::ranges::find(captures_, name, &CaptureName::name) - captures_.begin());
    if (index == captures_.size()) captures_.push_back({name, is_node});
    if (captures_[index].is_node != is_node) {
      toml_values::fail(entry.node->source(), fmt::format("{} names both a node and a value", quote(name)));
    }
    return {.operation = Operation::capture, .literal = datum_of(index)};
  }

  std::vector<CaptureName>& captures_;
};

}  // namespace

std::vector<OperatorPattern> read_patterns(const Entry& entry, bool in_any_domain) {
  return toml_values::parsed_each(entry.string_or_list(),
                                  [&](std::string_view text) { return OperatorPattern(text, in_any_domain); });
}

Term read_match(const Entry& table, std::vector<CaptureName>& captures) {
  MatchReader reader(captures);
  return captures.front().is_node ? reader.node(table) : reader.value(table);
}

Term read_where(const Entry& table, std::vector<CaptureName>& captures) {
  const std::vector<CaptureName> given = captures;
  Names names;
  for (const CaptureName& capture : given) names.emplace_back(capture.name);
  const ReadTerm read_operand = [&](const Entry& operand) {
    const auto read_key = [&](const Entry& entry) -> std::optional<Term> {
      const auto found = std::ranges::find(given, entry.name(), &CaptureName::name);
      if (found == given.end()) return std::nullopt;
      MatchReader reader(captures);
      return about(facts::item(found - given.begin()),
                   found->is_node ? if_known(reader.node(entry)) : reader.value(entry));
    };
    return read_table(operand, names, read_key, read_operand);
  };
  return read_operand(table);
}

}  // namespace onnxlint::plugins::custom

#include "plugins/toml/match.h"

#include <ranges>
#include <set>

#include "linter/shapes/inference.h"
#include "linter/structure/definitions.h"
#include "linter/structure/dependence.h"
#include "linter/structure/liveness.h"
#include "plugins/operator_pattern.h"
#include "plugins/toml/comparison.h"

namespace onnxlint::plugins::custom {
namespace {

using NodeTest = Test<const Node*>;
using ValueTest = Test<const Value*>;  // Null where an input or output is left out.
using Schemas = std::vector<const Schema*>;

const Names node_keys{"op", "domain", "name", "opset", "attributes", "inputs", "outputs", "live", "as"};
const Names value_keys{"name",     "type",     "rank",        "shape",       "size",
                       "elements", "constant", "initializer", "model-input", "model-output",
                       "live",     "present",  "producer",    "consumers",   "as"};

// Holds the datum that `get` gives against the entry.
template <class Subject, class Get>
Test<const Subject*> compared(const Entry& entry, Holds holds, const Get& get) {
  return [test = read_datum_test(entry, holds), get](const Subject* subject, Evaluation& evaluation) {
    return test(get(*subject, evaluation.context), evaluation);
  };
}

template <class Subject>
Test<const Subject*> flag(const Entry& entry, Verdict (*get)(const Subject&, Context&)) {
  return [wanted = entry.boolean(), get](const Subject* subject, Evaluation& evaluation) {
    const Truth truth = get(*subject, evaluation.context).truth;
    return truth == Truth::unknown ? Verdict() : Verdict((truth == Truth::yes) == wanted);
  };
}

template <class Subject>
Verdict is_live(const Subject& subject, Context& context) {
  return context.get<Liveness>().is_live(subject);
}

const Facts& facts_of(const Value& value, Context& context) { return context.get<Inference>().of(value); }

Verdict is_constant(const Value& value, Context& context) {
  const auto& dependence = context.get<Dependence>();
  const Facts& facts = facts_of(value, context);
  const auto is_number = [](const Expr& element) { return element.number().has_value(); };
  if (dependence.is_constant(value) || (facts.values && std::ranges::all_of(*facts.values, is_number))) return true;
  // A function may be called with constants, and an unknown operator may be a plain computation.
  if (value.graph->function || !value.is_defined()) return {};
  const bool varies = value.input || dependence.on_input_data(value) ||
                      (facts.values && std::ranges::any_of(*facts.values, &Expr::is_symbolic));
  return varies ? Verdict(false) : Verdict();
}

struct ModelOutputs {
  explicit ModelOutputs(Analyses& analyses) {
    for (const ValueInfo& output : analyses.model().graph->outputs) values.insert(output.value);
  }

  std::set<const Value*> values;
};

Verdict is_model_output(const Value& value, Context& context) {
  return value.is_output && context.get<ModelOutputs>().values.contains(&value);
}

ElementType parse_type(std::string_view name) {
  if (const std::optional<ElementType> type = parse_element_type(name)) return *type;
  if (name == "float32" || name == "float64") {
    throw UserError(fmt::format("ONNX calls that type `{}`", name == "float32" ? "float" : "double"));
  }
  std::vector<std::string> known;
  for (int number = 1; is_known(static_cast<ElementType>(number)); ++number) {
    known.push_back(in_words(static_cast<ElementType>(number)));
  }
  throw unknown_name("element type", name, Names(known.begin(), known.end()));
}

ValueTest read_type(const Entry& entry) {
  if (entry.node->is_table())
    return read_table<const Value*>(entry, {}, [](const Entry&) { return ValueTest(); }, read_type);
  std::vector<ElementType> types;
  for (const Entry& item : entry.string_or_list()) types.push_back(toml_values::parsed(item, parse_type));
  return [types](const Value* value, Evaluation& evaluation) {
    const Facts* facts = &facts_of(*value, evaluation.context);
    while (facts->item) facts = facts->item;
    if (!facts->is_tensor() || !is_known(facts->element)) return Verdict();
    return Verdict(std::ranges::count(types, facts->element) > 0);
  };
}

// Sets `schemas` to every version of the named operators, or empties it if any is not the standard's.
NodeTest read_operators(const Entry& entry, bool in_any_domain, Schemas& schemas) {
  schemas.clear();
  if (entry.node->is_table()) {
    const auto read_operand = [&](const Entry& inner) {
      Schemas ignored;
      return read_operators(inner, in_any_domain, ignored);
    };
    return read_table<const Node*>(entry, {}, [](const Entry&) { return NodeTest(); }, read_operand);
  }
  std::vector<OperatorPattern> patterns;
  for (const Entry& item : entry.string_or_list()) {
    patterns.push_back(
        toml_values::parsed(item, [&](std::string_view text) { return OperatorPattern(text, in_any_domain); }));
    std::ranges::copy(patterns.back().schemas(), std::back_inserter(schemas));
  }
  if (std::ranges::any_of(patterns, [](const OperatorPattern& each) { return each.schemas().empty(); }))
    schemas.clear();
  return [patterns](const Node* node, Evaluation& /*evaluation*/) { return any_matches(patterns, *node->op); };
}

// Refuses an attribute that no version of the operators has.
Holds content_of_attribute(const Entry& entry, const Schemas& schemas) {
  if (schemas.empty()) return Holds::anything;
  std::set<std::string_view> names;
  std::set<Holds> kinds;
  for (const Schema* schema : schemas) {
    for (const AttributeSpec& spec : schema->attributes) {
      names.insert(spec.name);
      const bool is_text = spec.type == AttributeType::string || spec.type == AttributeType::strings;
      if (spec.name == entry.name()) kinds.insert(is_text ? Holds::text : Holds::numbers);
    }
  }
  if (kinds.empty()) {
    const Names known(names.begin(), names.end());
    const std::string_view hint = known.empty() ? "the operator has none" : "";
    toml_values::fail(entry.key->source(), unknown_name("attribute", entry.name(), known, hint).what());
  }
  return kinds.size() == 1 ? *kinds.begin() : Holds::anything;
}

NodeTest read_attributes(const Entry& table, const Schemas& schemas) {
  const auto read_key = [&](const Entry& entry) {
    const auto get = [name = std::string(entry.name())](const Node& node, Context& context) {
      return attribute_of(node, name, context);
    };
    return compared<Node>(entry, content_of_attribute(entry, schemas), get);
  };
  return read_table<const Node*>(table, {}, read_key,
                                 [&](const Entry& inner) { return read_attributes(inner, schemas); });
}

// `count`, `some`, `every` and, if the order means something, positions.
template <class Item>
Test<std::span<const Item>> read_items(const Entry& table, const std::function<Test<Item>(const Entry&)>& read_item) {
  using Items = std::span<const Item>;
  constexpr bool is_ordered = std::is_same_v<Item, const Value*>;
  const auto read_key = [&](const Entry& entry) -> Test<Items> {
    if (entry.name() == "count") {
      return [test = read_datum_test(entry, Holds::numbers)](Items items, Evaluation& evaluation) {
        return test(datum_of(std::int64_t{std::ssize(items) - std::ranges::count(items, nullptr)}), evaluation);
      };
    }
    if (entry.name() == "some" || entry.name() == "every") {
      return [is_every = entry.name() == "every", test = read_item(entry)](Items items, Evaluation& evaluation) {
        const auto judge = [&](Item item) { return item ? test(item, evaluation) : Verdict(is_every); };
        return is_every ? holds_for_every(items, judge) : holds_for_some(items, judge);
      };
    }
    const std::optional<std::int64_t> position = parse_position(entry.name());
    if (position && is_ordered) {
      return [position, test = read_item(entry)](Items items, Evaluation& evaluation) {
        const Item* const item = item_at(items, *position);
        return test(item ? *item : nullptr, evaluation);
      };
    }
    const Names known{"some", "every", "count", "any", "all", "not"};
    const std::string hint = fmt::format("say which are meant with {}`some` or `every`, or give their `count`",
                                         is_ordered ? "a position such as `0`, " : "");
    toml_values::fail(entry.key->source(), unknown_name("key", entry.name(), known, hint).what());
  };
  return read_table<Items>(table, {"some"}, read_key, [&](const Entry& inner) { return read_items(inner, read_item); });
}

class MatchReader {
 public:
  explicit MatchReader(std::vector<CaptureName>& captures) : captures_(captures) {}

  // `schemas` are those of the operators that an enclosing table has named.
  NodeTest node(const Entry& table, Schemas schemas = {}, bool has_domain = false) {
    NodeTest operators;
    for (const Entry& entry : table.table()) has_domain = has_domain || entry.name() == "domain";
    for (const Entry& entry : table.table()) {
      if (entry.name() == "op") operators = read_operators(entry, has_domain, schemas);
    }
    const auto read_key = [&](const Entry& entry) {
      return entry.name() == "op" ? operators : node_key(entry, schemas);
    };
    return read_table<const Node*>(table, node_keys, read_key,
                                   [&](const Entry& inner) { return node(inner, schemas, has_domain); });
  }

  ValueTest value(const Entry& table) {
    const auto read_key = [&](const Entry& entry) -> ValueTest {
      if (entry.name() == "present") {
        return [wanted = entry.boolean()](const Value* subject, Evaluation&) { return (subject != nullptr) == wanted; };
      }
      if (entry.name() == "as") return capture<Value>(entry);
      ValueTest test = value_key(entry);
      if (!test) return {};
      return [test](const Value* subject, Evaluation& evaluation) {
        return subject ? test(subject, evaluation) : Verdict();
      };
    };
    return read_table<const Value*>(table, value_keys, read_key, [&](const Entry& inner) { return value(inner); });
  }

 private:
  NodeTest node_key(const Entry& entry, const Schemas& schemas) {
    const std::string_view key = entry.name();
    if (key == "name")
      return compared<Node>(entry, Holds::text, [](const Node& at, Context&) { return datum_of(at.name); });
    if (key == "domain") {
      return compared<Node>(entry, Holds::domains,
                            [](const Node& at, Context&) { return datum_of(domain_name(at.op->domain)); });
    }
    if (key == "opset") {
      return compared<Node>(entry, Holds::numbers,
                            [](const Node& at, Context&) { return at.op->opset ? datum_of(*at.op->opset) : Datum{}; });
    }
    if (key == "attributes") return read_attributes(entry, schemas);
    if (key == "live") return flag<Node>(entry, is_live<Node>);
    if (key == "as") return capture<Node>(entry);
    if (key != "inputs" && key != "outputs") return {};
    const auto test = read_items<const Value*>(entry, [&](const Entry& inner) { return value(inner); });
    return [test, side = key == "inputs" ? &Node::inputs : &Node::outputs](const Node* at, Evaluation& evaluation) {
      return test(at->*side, evaluation);
    };
  }

  ValueTest value_key(const Entry& entry) {
    const std::string_view key = entry.name();
    const auto of_facts = [&](Holds holds, Datum (*get)(const Facts&)) {
      return compared<Value>(entry, holds,
                             [get](const Value& at, Context& context) { return get(facts_of(at, context)); });
    };
    if (key == "name")
      return compared<Value>(entry, Holds::text, [](const Value& at, Context&) { return datum_of(at.name); });
    if (key == "type") return read_type(entry);
    if (key == "rank") return of_facts(Holds::numbers, rank_of);
    if (key == "shape") return of_facts(Holds::anything, shape_of);
    if (key == "size") return of_facts(Holds::numbers, size_of);
    if (key == "elements") {
      return remembered(compared<Value>(entry, Holds::anything, [](const Value& at, Context& context) {
        return elements_of(facts_of(at, context), context.model());
      }));
    }
    if (key == "constant") return flag<Value>(entry, is_constant);
    if (key == "live") return flag<Value>(entry, is_live<Value>);
    if (key == "model-output") return flag<Value>(entry, is_model_output);
    if (key == "initializer")
      return flag<Value>(entry, [](const Value& at, Context&) -> Verdict { return at.is_initializer(); });
    if (key == "model-input") {
      return flag<Value>(entry, [](const Value& at, Context&) -> Verdict {
        return at.is_required_input() && at.graph->role == GraphRole::main;
      });
    }
    if (key == "producer") return read_producer(entry);
    return key == "consumers" ? read_consumers(entry) : ValueTest();
  }

  ValueTest read_producer(const Entry& entry) {
    return [test = remembered(node(entry))](const Value* at, Evaluation& evaluation) {
      if (at->producer) return test(at->producer, evaluation);
      // What writes a function's parameter depends on the call.
      const bool is_open = !at->is_defined() || (at->input && at->graph->role == GraphRole::function_body);
      return is_open ? Verdict() : Verdict(false);
    };
  }

  ValueTest read_consumers(const Entry& entry) {
    const auto test = read_items<const Node*>(entry, [&](const Entry& inner) { return remembered(node(inner)); });
    return remembered<const Value*>([test](const Value* at, Evaluation& evaluation) {
      if (at->is_output && at->graph->role == GraphRole::function_body) return Verdict();  // Likewise.
      std::vector<const Node*> consumers;
      for (const Use& use : at->uses) {
        if (consumers.empty() || consumers.back() != use.node) consumers.push_back(use.node);
      }
      return test(consumers, evaluation);
    });
  }

  template <class Subject>
  Test<const Subject*> capture(const Entry& entry) {
    constexpr bool is_node = std::is_same_v<Subject, Node>;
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
    return [index](const Subject* subject, Evaluation& /*evaluation*/) {
      Verdict verdict = true;
      Part& part = verdict.captures.emplace_back(Capture{.index = index}).part;
      std::get<const Subject*&>(std::tie(part.node, part.value)) = subject;
      return verdict;
    };
  }

  std::vector<CaptureName>& captures_;
};

}  // namespace

NodeTest read_node_match(const Entry& table, std::vector<CaptureName>& captures) {
  return MatchReader(captures).node(table);
}

ValueTest read_value_match(const Entry& table, std::vector<CaptureName>& captures) {
  return MatchReader(captures).value(table);
}

Datum attribute_of(const Node& node, std::string_view name, Context& context) {
  return datum_of(attribute_or_default(node, context.get<Definitions>().of(node).schema, name), context.model());
}

}  // namespace onnxlint::plugins::custom

#include "plugins/toml/pattern_condition.h"

#include "linter/text/phrases.h"

namespace onnxlint::plugins::custom {

PatternCondition::PatternCondition(const Entry& text, const Entry& rule, std::vector<CaptureName>& names)
    : pattern_(toml_values::parsed(text, [](std::string_view written) { return GraphPattern(written); })) {
  names.push_back({"node", true});
  for (const auto& [name, is_node] : pattern_.slots()) {
    if (name.empty()) continue;
    if (name == "node" || name == "any" || name == "all" || name == "not") {
      toml_values::fail(text.node->source(),
                        fmt::format("{} has a meaning of its own; choose another name", quote(name)));
    }
    where_.operands.push_back(about(facts::item(std::ssize(names)),
                                    Term{.operation = Operation::capture, .literal = datum_of(names.size())}));
    names.push_back({name, is_node});
  }
  for (const Entry& entry : rule.table()) {
    if (entry.name() == "exclusive") is_exclusive_ = entry.boolean();
    if (entry.name() == "where") where_.operands.push_back(read_where(entry, names));
  }
}

bool PatternCondition::holds(const Node& root, conditions::Evaluator& evaluator, Analyses& analyses) const {
  const auto accepts = [&](const Match& match) {
    if (is_exclusive_ && !match.is_exclusive()) return false;
    Datum captures{.kind = Datum::Kind::list, .items = {datum_of(&root)}};
    for (std::size_t slot = 0; slot < match.captures.size(); ++slot) {
      const auto& [node, value] = match.captures[slot];
      if (!pattern_.slots()[slot].name.empty()) captures.items.push_back(node ? datum_of(node) : datum_of(value));
    }
    return evaluator.holds(where_, captures) == true;
  };
  return pattern_.match(root, analyses, accepts).has_value();
}

}  // namespace onnxlint::plugins::custom

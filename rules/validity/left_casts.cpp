#include "rules/validity/left_casts.h"

#include <cctype>
#include <map>
#include <numeric>
#include <set>
#include <unordered_map>

#include "linter/edit/node_edits.h"
#include "linter/shapes/inference.h"
#include "linter/structure/definitions.h"

namespace onnxlint {
namespace {

bool is_cast(const Node* node) { return node && node->is("Cast"); }

// Groups the values that their operators' schemas bind to one type.
class TypeGroups {
 public:
  explicit TypeGroups(Analyses& analyses) : leaders_(analyses.model().value_count), is_bound_(leaders_.size()) {
    std::iota(leaders_.begin(), leaders_.end(), 0);
    for (const Graph* graph : analyses.model().graphs) {
      for (const Node& node : graph->nodes) {
        if (const Schema* schema = analyses.get<Definitions>().of(node).schema) bind(node, *schema);
      }
    }
  }

  std::uint32_t of(const Value& value) {
    std::uint32_t at = value.id;
    while (leaders_[at] != at) at = leaders_[at] = leaders_[leaders_[at]];
    return at;
  }

  /// Whether it just takes the type of one of its node's inputs.
  [[nodiscard]] bool is_bound(const Value& value) const { return is_bound_[value.id]; }

 private:
  void bind(const Node& node, const Schema& schema) {
    std::map<std::size_t, const Value*> by_variable;
    for (std::size_t i = 0; i < node.inputs.size(); ++i) {
      const Parameter* parameter = schema.inputs.at(i);
      if (!node.inputs[i] || !parameter || !parameter->type_variable) continue;
      const Value* first = by_variable.emplace(*parameter->type_variable, node.inputs[i]).first->second;
      join(*node.inputs[i], *first);
    }
    for (std::size_t i = 0; i < node.outputs.size(); ++i) {
      const Parameter* parameter = schema.outputs.at(i);
      if (!node.outputs[i] || !parameter || !parameter->type_variable) continue;
      if (const auto first = by_variable.find(*parameter->type_variable); first != by_variable.end()) {
        join(*node.outputs[i], *first->second);
        is_bound_[node.outputs[i]->id] = true;
      }
    }
  }

  void join(const Value& one, const Value& other) { leaders_[of(one)] = of(other); }

  std::vector<std::uint32_t> leaders_;
  std::vector<bool> is_bound_;
};

// For each fault of type that a change of `to` mends, the nodes to change.
class LeftCasts {
 public:
  struct Remedy {
    ElementType type = ElementType::undefined;
    std::vector<const Node*> casts;
  };

  explicit LeftCasts(Analyses& analyses) : groups_(analyses) {
    for (const Graph* graph : analyses.model().graphs) {
      for (const Value* value : graph->values) survey(*value, analyses);
    }
    for (auto& [leader, group] : surveys_) keep_left_casts(group, analyses.get<Definitions>());
    for (const Fault& fault : analyses.get<Inference>().faults()) {
      if (fault.kind == FaultKind::type && fault.site.node) assign(fault);
    }
  }

  [[nodiscard]] const Remedy* of(const Fault& fault) const {
    const auto found = remedies_.find(&fault);
    return found == remedies_.end() ? nullptr : &found->second;
  }

 private:
  struct Group {
    std::set<ElementType> needed;    // By all but the casts.
    std::set<ElementType> declared;  // For the casts' own results.
    std::set<const Node*> casts;
    bool is_assigned = false;
  };

  void survey(const Value& value, Analyses& analyses) {
    Group& group = surveys_[groups_.of(value)];
    if (const Type* type = value.declared_type(); type && type->is_tensor()) {
      (is_cast(value.producer) && !value.is_output ? group.declared : group.needed).insert(type->element);
    }
    const Facts& facts = analyses.get<Inference>().of(value);
    if (is_cast(value.producer)) {
      group.casts.insert(value.producer);
    } else if (!groups_.is_bound(value) && facts.has_type()) {
      group.needed.insert(facts.element);
    }
  }

  static void keep_left_casts(Group& group, const Definitions& definitions) {
    const auto target_of = [&](const Node* cast) {
      return static_cast<ElementType>(definitions.integer(*cast, "to").value_or(0));
    };
    const bool is_clear = group.needed.size() == 1 && is_float(*group.needed.begin()) &&
                          std::ranges::includes(group.needed, group.declared) &&
                          std::ranges::all_of(group.casts, is_float, target_of);
    std::erase_if(group.casts, [&](const Node* cast) { return !is_clear || group.needed.contains(target_of(cast)); });
  }

  // A fault hides those behind it, so the first of a group answers for all its casts.
  void assign(const Fault& fault) {
    const Node& node = *fault.site.node;
    for (const Value* value : is_cast(&node) ? node.outputs : node.inputs) {
      if (!value) continue;
      Group& group = surveys_[groups_.of(*value)];
      if (group.casts.empty()) continue;
      Remedy remedy{*group.needed.begin()};
      if (!std::exchange(group.is_assigned, true)) {
        remedy.casts.assign(group.casts.begin(), group.casts.end());
        std::ranges::sort(remedy.casts, {},
                          [&](const Node* cast) { return std::pair(cast != value->producer, cast->id); });
      } else if (group.casts.contains(value->producer)) {
        remedy.casts = {value->producer};
      } else {
        continue;
      }
      remedies_.emplace(&fault, std::move(remedy));
      return;
    }
  }

  TypeGroups groups_;
  std::unordered_map<std::uint32_t, Group> surveys_;
  std::unordered_map<const Fault*, Remedy> remedies_;
};

}  // namespace

void offer_cast_type(Report& report, const Fault& fault, Context& context) {
  const LeftCasts::Remedy* remedy = context.get<LeftCasts>().of(fault);
  if (!remedy) return;
  std::string constant = in_words(remedy->type);
  std::ranges::transform(constant, constant.begin(), [](unsigned char c) { return std::toupper(c); });
  const std::size_t others = remedy->casts.size() - 1;
  const std::string casts =
      in_words(*remedy->casts.front()) + (others == 0 ? "" : " and " + count_of(others, "more `Cast` node"));
  report.help("set `to={}` on {}, since all around it is {}; a conversion may have missed it", constant, casts,
              remedy->type);
  report.unsafe_fix(fmt::format("set `to={}` on {}; the values must then fit in {}", constant, casts, remedy->type),
                    [&](Edits& edits) {
                      for (const Node* cast : remedy->casts) {
                        set_attribute(edits, *cast, "to", static_cast<std::int64_t>(remedy->type));
                      }
                    });
}

}  // namespace onnxlint

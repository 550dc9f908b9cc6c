#include "linter/shapes/loading.h"

#include <algorithm>
#include <set>
#include <unordered_set>

#include "linter/model/wording.h"
#include "linter/shapes/interpreter.h"

namespace onnxlint {
namespace {

void run_loader(Interpreter& loader, const InferenceResults& full) {
  for (const Fault& fault : full.faults) {
    if ((fault.is_certain || fault.is_settled) && fault.site.node) loader.avoid(*fault.site.node);
  }
  for (const Fault& fault : full.dormant_faults) {
    if (fault.is_settled && fault.site.node) loader.avoid(*fault.site.node);
  }
  loader.run();
}

bool is_doubtful(const Fault& fault) { return fault.site.node && !fault.is_certain; }

// Whether the entry gives a rank or a number that inference does not.
bool claims_more(const ValueInfo& entry, const InferenceResults& full) {
  if (!entry.value || entry.value->uses.empty() || !entry.type || !entry.type->shape) return false;
  const Facts& facts = full.facts[entry.value->id];
  const auto is_confirmed = [](const Dim& dim, const Expr& size) { return !dim.is_fixed() || size.is(*dim.size); };
  return !facts.rank() || !std::ranges::equal(*entry.type->shape, *facts.shape, is_confirmed);
}

bool any_entry_claims_more(const Model& model, const InferenceResults& full) {
  const auto claims = [&](const ValueInfo& entry) { return claims_more(entry, full); };
  return std::ranges::any_of(model.graphs, [&](const Graph* graph) {
    return std::ranges::any_of(graph->value_infos, claims) || std::ranges::any_of(graph->outputs, claims) ||
           (graph->owner && std::ranges::any_of(graph->inputs, claims));
  });
}

// The nearest value before the node whose declaration has misled the loader. Null if there is none.
const Value* misleading_value(const Node& node, const InferenceResults& full, const InferenceResults& at_load) {
  constexpr std::size_t most_visited = 1000;
  const auto is_confirmed = [](const Expr& loaded, const Expr& size) {
    return !loaded.number() || size.number() == loaded.number();
  };
  std::vector<const Value*> misled;
  std::unordered_set<const Value*> seen;
  const auto add = [&](const Value& value) {
    const Shape loaded = at_load.facts[value.id].shape;
    const Shape shape = full.facts[value.id].shape;
    const bool is_misled = loaded && (!shape || !std::ranges::equal(*loaded, *shape, is_confirmed));
    if (is_misled && seen.insert(&value).second) misled.push_back(&value);
  };
  node.for_each_read(add);
  for (std::size_t next = 0; next < std::min(misled.size(), most_visited); ++next) {
    const Value& value = *misled[next];
    if (value.declared && claims_more(*value.declared, full) && !value.is_initializer()) return &value;
    if (value.producer) value.producer->for_each_read(add);
  }
  return nullptr;
}

// ONNX Runtime infers shapes for its own operators, and follows some computed sizes. Where it does, it may see through
// a declaration that libonnx alone believes.
bool may_know_more(const Node& node, const InferenceResults& full) {
  const auto is_computed = [&](const Value* input) {
    return input && full.facts[input->id].values && !full.facts[input->id].constant;
  };
  return node.output(0) && node.captures().empty() && !node.op->function &&
         (!node.op->domain.empty() || std::ranges::any_of(node.inputs, is_computed));
}

// The places of the faults that remain if the runtime knows all that it may.
std::set<std::uint32_t> refusals_at_best(Analyses& analyses, const InferenceResults& full) {
  InferenceResults at_best;
  bool is_beyond_telling = false;
  Interpreter loader(analyses, at_best, Knowledge::at_load);
  loader.suppose([&](const Node& node) -> std::optional<Facts> {
    if (!may_know_more(node, full)) return std::nullopt;
    const auto is_read = [](const Value* output) { return output && !output->uses.empty(); };
    const Facts& known = full.facts[node.output(0)->id];
    is_beyond_telling = is_beyond_telling || std::ranges::any_of(node.outputs.subspan(1), is_read) ||
                        (!node.op->domain.empty() && (!known.shape || known.is_assumed));
    Facts facts = type_only(known, at_best.arena);
    if (!known.rank()) return facts;
    const std::span<Expr> dims = at_best.arena.copy(*known.shape);
    std::ranges::replace_if(dims, &Expr::is_symbolic, Expr());
    facts.shape = dims;
    return facts;
  });
  run_loader(loader, full);
  std::set<std::uint32_t> places;
  for (const Fault& fault : at_best.faults) {
    if (fault.is_certain && !is_beyond_telling) places.insert(fault.site.place->offset);
  }
  return places;
}

Fault refusal_of(const Fault& objection, const Value& misleading, const InferenceResults& full) {
  const Facts& facts = full.facts[misleading.id];
  return Fault(FaultKind::shape, objection.site,
               fmt::format("ONNX Runtime refuses {}, because it believes that {} is {}, as the file declares",
                           *objection.site.node, misleading, *misleading.declared_type()))
      .note("inference finds {}", facts)
      .note("by the declared shapes, {}", objection.message)
      .help("correct or remove the declared shapes, as by clearing `graph.value_info`");
}

void add_refused_declarations(Analyses& analyses, InferenceResults& results, const InferenceResults& at_load) {
  std::set<std::uint32_t> faulty;
  for (const Fault& fault : results.faults) {
    if (fault.is_certain && fault.site.place) faulty.insert(fault.site.place->offset);
  }
  std::vector<Fault> refusals;
  for (const Fault& fault : at_load.faults) {
    if (!fault.is_certain || !fault.site.place || faulty.contains(fault.site.place->offset)) continue;
    if (fault.site.declaration && fault.kind == FaultKind::shape) {
      refusals.push_back(fault);
    } else if (const Value* value = fault.site.node ? misleading_value(*fault.site.node, results, at_load) : nullptr) {
      refusals.push_back(refusal_of(fault, *value, results));
    }
  }
  if (refusals.empty()) return;
  const std::set<std::uint32_t> certain = refusals_at_best(analyses, results);
  for (Fault& fault : refusals) {
    if (certain.contains(fault.site.place->offset)) results.faults.push_back(std::move(fault));
  }
}

}  // namespace

void infer_as_loaded(Analyses& analyses, const InferenceResults& full, InferenceResults& at_load) {
  Interpreter loader(analyses, at_load, Knowledge::at_load);
  run_loader(loader, full);
}

void check_loading(Analyses& analyses, InferenceResults& results) {
  const bool has_claims = any_entry_claims_more(analyses.model(), results);
  if (!has_claims && results.dormant_faults.empty() && std::ranges::none_of(results.faults, is_doubtful)) return;

  InferenceResults at_load;
  infer_as_loaded(analyses, results, at_load);
  std::unordered_set<const Node*> refused;
  for (const Fault& fault : at_load.faults) {
    if (fault.is_certain) refused.insert(fault.site.node);
  }

  for (Fault& fault : results.dormant_faults) {
    if (refused.contains(fault.site.node)) results.faults.push_back(std::move(fault));
  }
  for (Fault& fault : results.faults) {
    if (!is_doubtful(fault) || !refused.contains(fault.site.node)) continue;
    fault.is_certain = true;
    if (!fault.notes.empty()) fault.notes.emplace_back("ONNX Runtime refuses to load the model all the same");
  }
  if (has_claims) add_refused_declarations(analyses, results, at_load);
}

}  // namespace onnxlint

#include "linter/shapes/declarations.h"

#include <ranges>

#include "linter/model/wording.h"
#include "linter/shapes/input_sizes.h"
#include "linter/shapes/sizes.h"

namespace onnxlint {
namespace {

Shape shape_of(std::span<const std::int64_t> dims, Arena& arena) {
  if (!element_count(dims)) return std::nullopt;
  return arena.copy<decltype(dims), Expr>(dims);
}

Fault wrong_type(const Value& value, const ValueInfo& declaration, const Facts& declared, const Facts& inferred) {
  std::string source = "its initializer holds";
  if (value.producer) source = fmt::format("{} yields", *value.producer);
  if (value.input && !value.is_initializer()) source = "it receives";
  const Site site = value.producer ? Site(value) : Site(*value.graph, declaration);
  return Fault(FaultKind::type, site,
               fmt::format("{} is declared as {}, but {} {}", value, type_text(declared), source, type_text(inferred)))
      .help("declare it as {}, or convert the value if {} is what was meant", type_text(inferred), type_text(declared));
}

// Whether the tensors in a sequence or an optional certainly have another shape than is declared.
bool items_differ(const Type& declared, const Facts& inferred) {
  if (declared.item && inferred.item) return items_differ(*declared.item, *inferred.item);
  return declared.shape && inferred.rank() && has_other_numbers(*declared.shape, *inferred.shape);
}

// ONNX Runtime takes a declared number for each size that it cannot infer. If the two shapes conflict, it keeps only
// what they agree on.
void merge_as_loaded(Facts& facts, std::span<const Dim> declared, Arena& arena) {
  const bool conflicts = has_other_numbers(declared, *facts.shape);
  if (declared.size() != facts.shape->size()) {
    facts.shape.reset();
    return;
  }
  const std::span<Expr> dims = arena.copy(*facts.shape);
  for (std::size_t axis = 0; axis < dims.size(); ++axis) {
    const Expr stated = declared[axis].is_fixed() ? Expr(*declared[axis].size) : Expr();
    if (dims[axis].is(stated)) continue;
    if (conflicts) {
      dims[axis] = {};
    } else if (stated.is_known()) {
      dims[axis] = stated;
      facts.is_assumed = true;
    }
  }
  facts.shape = dims;
}

// Which of the two definitions an entry is for, nobody can say.
bool is_defined_twice(const Value& value) { return value.is_redefined || value.redefines(); }

bool is_read_in(const Graph& graph, const Value& value) {
  return std::ranges::any_of(value.uses, [&](const Use& use) { return use.node->graph == &graph; });
}

// Takes from `declared` the parts of the type that `facts` lacks.
void fill_type(Facts& facts, const Facts& declared, Arena& arena) {
  if (facts.kind == TypeKind::unknown) facts.kind = declared.kind;
  if (facts.element == ElementType::undefined) facts.element = declared.element;
  if (!declared.item || (facts.item && facts.item->has_type())) return;
  Facts item = facts.item ? *facts.item : Facts{};
  fill_type(item, *declared.item, arena);
  facts.item = &arena.make(item);
}

}  // namespace

Facts facts_of_tensor(const Tensor& tensor, Arena& arena) {
  return {.kind = TypeKind::tensor,
          .element = is_known(tensor.type) ? tensor.type : ElementType::undefined,
          .shape = shape_of(tensor.dims, arena),
          .constant = &tensor};
}

// ONNX Runtime makes it dense while loading.
Facts facts_of_tensor(const SparseTensor& tensor, Arena& arena) {
  return {.kind = TypeKind::tensor,
          .element = tensor.values && is_known(tensor.values->type) ? tensor.values->type : ElementType::undefined,
          .shape = shape_of(tensor.dims, arena)};
}

Facts Declarations::facts_of(const Type& type, const std::function<Expr(const Dim&, std::size_t)>& size_of) {
  // No standard operator takes these, and no rule can tell what another one makes of them.
  if (type.kind == TypeKind::sparse_tensor || type.kind == TypeKind::opaque) return {};
  Facts facts{.kind = type.kind, .element = is_known(type.element) ? type.element : ElementType::undefined};
  if (type.item)
    facts.item = &results_.arena.make(facts_of(*type.item, [](const Dim&, std::size_t) { return Expr(); }));
  if (!type.shape) return facts;
  const std::span<Expr> dims = results_.arena.array<Expr>(type.shape->size());
  for (std::size_t axis = 0; axis < dims.size(); ++axis) {
    const Dim& dim = (*type.shape)[axis];
    dims[axis] = dim.is_fixed() ? Expr(*dim.size) : size_of(dim, axis);
  }
  facts.shape = dims;
  return facts;
}

Facts Declarations::facts_of(const Type& type) {
  return facts_of(type, [this](const Dim& dim, std::size_t) { return symbol_of(dim); });
}

Expr Declarations::symbol_of(const Dim& dim) const {
  const std::size_t number = dim.is_fixed() ? 0 : symbol_numbers_.get(dim.name);
  return number == 0 ? given_by_name_.get(dim.name) : results_.input_symbols[number - 1].symbol;
}

Expr Declarations::input_symbol(const ValueInfo& input, const Dim& dim, std::size_t axis) {
  if (const auto size = given_size(*model_.graph, results_.given, input, axis)) {
    if (has_name(dim)) given_by_name_[dim.name] = *size;
    return *size;
  }
  const bool is_named = has_name(dim);
  if (const std::size_t number = is_named ? symbol_numbers_.get(dim.name) : 0) {
    results_.input_symbols[number - 1].is_shared = true;
    return results_.input_symbols[number - 1].symbol;
  }
  const Expr symbol = results_.symbols.symbol(is_named ? std::string(dim.name) : unnamed_axis(input.name, axis));
  results_.input_symbols.push_back({symbol, &input, axis, is_named});
  if (is_named) symbol_numbers_[dim.name] = results_.input_symbols.size();
  return symbol;
}

Facts Declarations::of_input(const Graph& graph, const ValueInfo& input) {
  if (!input.type) return {};
  const bool is_main = graph.role == GraphRole::main;
  Facts facts = facts_of(*input.type, [&](const Dim& dim, std::size_t axis) {
    return is_main ? input_symbol(input, dim, axis) : symbol_of(dim);
  });
  const auto given = std::ranges::find(results_.given.inputs, input.name, &GivenSizes::Input::name);
  if (is_main && given != results_.given.inputs.end()) facts.shape = shape_of(given->sizes, results_.arena);
  // ONNX Runtime does not check the shapes inside a container.
  facts.is_assumed = !is_main || !facts.is_tensor();
  return facts;
}

Facts Declarations::of_initializer(const Value& value) {
  Facts facts = value.initializer ? facts_of_tensor(*value.initializer, results_.arena)
                                  : facts_of_tensor(*value.sparse_initializer(), results_.arena);
  if (value.sparse_initializer() && !value.uses.empty() && value.uses.front().node->op->domain.empty()) {
    report_(Fault(FaultKind::type, value,
                  fmt::format("sparse initializer {} feeds {}, which takes dense tensors only", value,
                              *value.uses.front().node))
                .note("ONNX Runtime makes it dense while loading; other tools refuse it")
                .help("store it as a dense initializer, or in the `sparse_value` of a `Constant` node")
                .tolerated());
  }
  if (as_loaded_ && value.input && model_.ir_version >= 4) facts = of_input(*value.graph, *value.input);
  if (!value.declared_type() || is_defined_twice(value)) return facts;
  // The caller may pass any shape that the declaration admits.
  const auto& admitted = value.declared_type()->shape;
  if (value.input && model_.ir_version >= 4 && (!admitted || !std::ranges::all_of(*admitted, &Dim::is_fixed))) {
    facts.is_assumed = true;
  }

  // ONNX Runtime holds an initializer to its entry among the inputs. From IR version 4 on, it ignores any other, and
  // holds the readers to the initializer itself.
  const bool is_binding = value.input || (model_.ir_version < 4 && is_read_in(*value.graph, value));
  const Facts declared = facts_of(*value.declared_type());
  if (types_differ(declared, facts)) {
    report_(wrong_type(value, *value.declared, declared, facts).tolerated(!is_binding));
    return is_binding ? Facts{} : facts;
  }
  if (!is_binding) {
    compare_shapes(*value.graph, *value.declared, facts, false);
  } else if (admitted && declared.shape && facts.shape && has_other_numbers(*admitted, *facts.shape)) {
    report_(Fault(FaultKind::shape, {*value.graph, *value.declared},
                  fmt::format("{}{} is declared as {}, but its initializer is {}", value.input ? "input " : "", value,
                              *value.declared_type(), facts))
                .help("declare it with the initializer's shape, or {}",
                      value.input ? "take it off the list of inputs" : "remove the declaration"));
  }
  return facts;
}

Facts Declarations::reconcile(const Value& value, Facts inferred, bool always_exists) {
  // One `value_info` cannot describe every call of a function, and runtimes do not hold calls to it.
  if (!value.declared_type() || value.graph->role == GraphRole::function_body || is_defined_twice(value))
    return inferred;
  const Facts declared = facts_of(*value.declared_type());
  // ONNX Runtime turns a Constant into an initializer, whose type and shape prevail.
  const bool is_constant = value.producer && value.producer->is("Constant");
  if (types_differ(declared, inferred)) {
    report_(wrong_type(value, *value.declared, declared, inferred).tolerated(is_constant));
    return is_constant ? inferred : Facts{};
  }
  fill_type(inferred, declared, results_.arena);
  if (as_loaded_ && inferred.rank() && declared.shape) {
    if (!is_constant) merge_as_loaded(inferred, *value.declared_type()->shape, results_.arena);
  } else if (!compare_shapes(*value.graph, *value.declared, inferred, always_exists)) {
    if (as_loaded_) inferred.shape.reset();
  } else if (!inferred.shape && declared.shape && !value.graph->function && (as_loaded_ || !declared.shape->empty())) {
    // Converters declare a scalar where they mean "unknown".
    inferred.shape = declared.shape;
    inferred.is_assumed = true;
  }
  return inferred;
}

Facts Declarations::with_given_shape(const Value& value, Facts inferred) {
  const auto given = std::ranges::find(results_.given.inputs, value.name, &GivenSizes::Input::name);
  if (given == results_.given.inputs.end() || value.graph != model_.graph) return inferred;
  std::vector<Expr> dims(given->sizes.begin(), given->sizes.end());
  const bool is_inferred = inferred.shape && !inferred.is_assumed;
  if ((inferred.kind != TypeKind::unknown && !inferred.is_tensor()) ||
      (is_inferred &&
       !std::ranges::equal(*inferred.shape, dims, [](const Expr& a, const Expr& b) { return !differ(a, b); }))) {
    report_(Fault(FaultKind::shape, value,
                  fmt::format("{} is given the shape {}, but it is {}", value, shape_text(dims), inferred))
                .help("correct `--shape`, or leave it out"));
    return inferred;
  }
  for (std::size_t axis = 0; is_inferred && axis < dims.size(); ++axis) {
    if ((*inferred.shape)[axis].is_explicit()) dims[axis] = (*inferred.shape)[axis];
  }
  return {.kind = TypeKind::tensor, .element = inferred.element, .shape = results_.arena.copy(dims)};
}

void Declarations::check_further_entries(const Graph& graph) {
  if (graph.function) return;
  for (const std::span<const ValueInfo> entries : {graph.outputs, graph.value_infos}) {
    for (const ValueInfo& entry : entries) {
      if (!entry.type || !entry.value || entry.value->declared == &entry || is_defined_twice(*entry.value)) continue;
      check_further_entry(graph, entry);
    }
  }
}

// ONNX Runtime holds an outer value to what a subgraph that reads it declares, and there it forgives no conflict.
void Declarations::check_further_entry(const Graph& graph, const ValueInfo& entry) {
  const Value& value = *entry.value;
  const bool is_own = value.graph == &graph;
  const Facts& inferred = results_.facts[value.id];
  if (const Facts declared = facts_of(*entry.type); types_differ(declared, inferred)) {
    Fault fault = wrong_type(value, entry, declared, inferred).tolerated(is_own || !is_read_in(graph, value));
    fault.site = {graph, entry};
    report_(std::move(fault));
  } else if (is_own) {
    if (!contradicted_.contains(value.declared)) compare_shapes(graph, entry, inferred, false);
  } else if (!compare_shapes(graph, entry, inferred, false) && as_loaded_ && inferred.rank() &&
             is_read_in(graph, value)) {
    report_(Fault(FaultKind::shape, {graph, entry},
                  fmt::format("{} declares {} as {}, but it is {} in the graph around it", graph, value, *entry.type,
                              inferred))
                .note("ONNX Runtime refuses to load the model")
                .help("remove the entry from that subgraph's `value_info`"));
  }
}

// Whether the dimension that is declared on `axis` is on another, and another input dimension in its place.
bool Declarations::is_displaced(std::span<const Dim> declared, Dims inferred, std::size_t axis) const {
  const auto has_moved = [&](std::size_t from, std::size_t to) {
    const Expr symbol = symbol_of(declared[from]);
    const std::vector<Expr> there = symbols_in(inferred[to]);
    return there.size() == 1 && there.front().is(symbol) && !symbol_of(declared[to]).is(symbol);
  };
  const auto axes = std::views::iota(std::size_t{0}, declared.size());
  return std::ranges::any_of(axes, [&](std::size_t other) { return has_moved(axis, other); }) &&
         std::ranges::any_of(axes, [&](std::size_t other) { return has_moved(other, axis); });
}

bool Declarations::contradicts(const Dim& declared, const Expr& inferred, bool with_symbols) const {
  if (declared.is_fixed() && inferred.number()) return inferred.number() != declared.size;
  // Any other name is free to stand for whatever the size is.
  const Expr symbol = declared.is_fixed() ? Expr(*declared.size) : symbol_of(declared);
  if (!with_symbols || !symbol.is_known() || !inferred.is_explicit() || inferred.is(symbol)) return false;
  // A pin is the cause of what differs at other sizes, but not of what differs at those that run.
  if (results_.conditions.pins(declared.is_fixed() ? inferred : symbol)) {
    const std::vector<std::int64_t> claimed = results_.conditions.sizes_of(symbol);
    const std::vector<std::int64_t> actual = results_.conditions.sizes_of(inferred);
    return !claimed.empty() && !actual.empty() && std::ranges::find_first_of(claimed, actual) == claimed.end();
  }
  if (declared.is_fixed()) return is_unbounded(inferred);
  const std::vector<Expr> others = symbols_in(inferred);
  const bool is_rescaled = others.size() == 1 && others.front().is(symbol) && is_unbounded(inferred) &&
                           differ(evaluate(inferred, symbol, 1 << 20), 1 << 20);
  return inferred.number() || is_rescaled || differ(symbol, inferred);
}

bool Declarations::compare_shapes(const Graph& graph, const ValueInfo& declaration, const Facts& inferred,
                                  bool with_symbols) {
  // The last evaluation of a loop's body is the one that holds for every round. A sequence, though, keeps the
  // items that it was first passed.
  const bool is_passed_container =
      declaration.type->item && declaration.value && declaration.value->input == &declaration;
  if (graph.owner && !is_passed_container) {
    if (const auto earlier = contradicted_.extract(&declaration)) contradictions_.erase(earlier.mapped());
  }
  const Type& type = *declaration.type;
  if (!type.item && (!type.shape || !inferred.rank())) return true;
  Contradiction contradiction{&graph, &declaration, inferred};
  if (type.item) {
    if (!items_differ(type, inferred)) return true;
  } else if (type.shape->size() == inferred.rank()) {
    with_symbols = with_symbols && !inferred.is_assumed;
    for (std::size_t axis = 0; axis < type.shape->size() && !contradiction.axis; ++axis) {
      if (contradicts((*type.shape)[axis], (*inferred.shape)[axis], with_symbols) ||
          (with_symbols && !(*inferred.shape)[axis].number() && is_displaced(*type.shape, *inferred.shape, axis))) {
        contradiction.axis = axis;
      }
    }
    if (!contradiction.axis) return true;
  }
  if (!contradicted_.contains(&declaration)) {
    contradicted_[&declaration] = contradictions_.insert(contradictions_.end(), contradiction);
  }
  return false;
}

}  // namespace onnxlint

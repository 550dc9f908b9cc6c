#include "linter/shapes/fallback.h"

#include <charconv>

#include "linter/ops/libonnx_inference.h"

namespace onnxlint {
namespace {

// libonnx carries names of dimensions through, so each expression travels under its number in this list.
class Translator {
 public:
  explicit Translator(Call& call) : call_(call) {}

  Type type_of(const Facts& facts) {
    Type type{.kind = facts.kind, .element = facts.element};
    if (facts.item) type.item = &scratch.make(type_of(*facts.item));
    if (!facts.rank()) return type;
    const std::span<Dim> dims = scratch.array<Dim>(*facts.rank());
    for (std::size_t axis = 0; axis < dims.size(); ++axis) {
      const Expr& size = (*facts.shape)[axis];
      dims[axis] = {.size = size.number(), .name = size.is_symbolic() ? name_of(size) : ""};
    }
    type.shape = dims;
    return type;
  }

  void fill(Facts& facts, const Type& type) {
    if (facts.kind == TypeKind::unknown) facts.kind = type.kind;
    if (facts.kind != type.kind) return;
    if (facts.element == ElementType::undefined && is_known(type.element)) facts.element = type.element;
    if (type.item) {
      Facts item = facts.item ? *facts.item : Facts{};
      fill(item, *type.item);
      facts.item = &call_.arena().make(item);
    }
    if (!type.shape || (facts.shape && facts.shape->size() != type.shape->size())) return;
    const std::span<Expr> dims = call_.arena().array<Expr>(type.shape->size());
    for (std::size_t axis = 0; axis < dims.size(); ++axis) {
      dims[axis] = facts.shape && (*facts.shape)[axis].is_known() ? (*facts.shape)[axis] : size_of((*type.shape)[axis]);
    }
    facts.shape = dims;
  }

  Arena scratch;

 private:
  std::string_view name_of(const Expr& size) {
    const auto found = std::ranges::find_if(sizes_, [&](const Expr& known) { return known.is(size); });
    const auto number = found - sizes_.begin();
    if (found == sizes_.end()) sizes_.push_back(size);
    return scratch.text(std::to_string(number));
  }

  [[nodiscard]] Expr size_of(const Dim& dim) const {
    if (dim.is_fixed()) return *dim.size;
    std::size_t number = sizes_.size();
    std::from_chars(dim.name.data(), dim.name.data() + dim.name.size(), number);
    return number < sizes_.size() ? sizes_[number] : Expr();
  }

  Call& call_;
  std::vector<Expr> sizes_;
};

// libonnx divides by sizes, and makes a dimension for each element of a shape input, without checking either.
bool is_safe_to_pass(const Facts& facts) {
  const bool is_huge_list =
      facts.rank() == 1U && facts.element == ElementType::int64 && facts.count().number().value_or(0) > (1 << 16);
  return facts.has_type() && !is_huge_list;
}

FaultKind kind_of(const LibonnxVerdict& verdict) {
  const auto mentions = [&](std::string_view word) { return verdict.objection->find(word) != std::string::npos; };
  if (mentions("ttribute")) return FaultKind::attribute;
  return verdict.objects_to_types ? FaultKind::type : FaultKind::shape;
}

}  // namespace

void fall_back_on_libonnx(Call& call, bool at_load) {
  const auto holds_graph = [](const Attribute& attribute) { return attribute.type == AttributeType::graph; };
  if (std::ranges::any_of(call.attributes(), holds_graph)) return;

  Translator translator(call);
  std::vector<LibonnxInput> inputs(call.input_count());
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (!call.has(i)) {
      if (call.node().input(i) && call.schema()->inputs.at(i)->presence != Presence::optional) return;
      continue;
    }
    const Facts& facts = call.in(i);
    if (!facts.has_type()) return;
    inputs[i].type = translator.type_of(is_safe_to_pass(facts) ? facts : type_only(facts, translator.scratch));
    if (!call.is_small(facts.count()) || facts.rank() > 1U) continue;
    inputs[i].integers = call.integers(i);
    if (is_float(facts.element)) inputs[i].reals = call.reals(i);
  }

  const LibonnxVerdict verdict =
      ask_libonnx(*call.schema(), call.attributes(), inputs, call.node().outputs, translator.scratch);
  if (verdict.objection) {
    throw call.fault(kind_of(verdict), "{} breaks its operator's specification: {}", call.node(), *verdict.objection)
        .tolerated(!at_load);
  }
  for (std::size_t i = 0; i < verdict.outputs.size(); ++i) {
    translator.fill(call.out(i), verdict.outputs[i]);
    // While loading, ONNX Runtime keeps no shapes for what a container holds.
    if (at_load && call.out(i).item) call.out(i) = type_only(call.out(i), call.arena());
  }
}

}  // namespace onnxlint

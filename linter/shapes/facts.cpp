#include "linter/shapes/facts.h"

#include <fmt/format.h>

#include "linter/load/tensor_data.h"
#include "linter/text/formatting.h"

namespace onnxlint {
namespace {

std::optional<Dims> join(const std::optional<Dims>& a, const std::optional<Dims>& b, Arena& arena) {
  if (!a || !b || a->size() != b->size()) return std::nullopt;
  if (std::ranges::equal(*a, *b, [](const Expr& x, const Expr& y) { return x.is(y) || !x.is_known(); })) return a;
  const std::span<Expr> common = arena.array<Expr>(a->size());
  for (std::size_t i = 0; i < common.size(); ++i) {
    if ((*a)[i].is((*b)[i])) common[i] = (*a)[i];
  }
  return common;
}

// An empty container says nothing about the shapes of items.
const Facts* join_items(const Facts& a, const Facts& b, Arena& arena) {
  if (!a.item || !b.item) return nullptr;
  const auto is_empty = [](const Facts& facts) { return facts.shape && product(*facts.shape).is(0); };
  if (is_empty(a) != is_empty(b) && !types_differ(a, b)) return is_empty(a) ? b.item : a.item;
  return &arena.make(onnxlint::join(*a.item, *b.item, arena));
}

std::string text_of(const Facts& facts, bool with_shape) {
  if (!facts.is_tensor()) {
    return wrap_type_text(facts.kind, facts.element, facts.item ? text_of(*facts.item, with_shape) : "?");
  }
  std::string element = facts.element == ElementType::undefined ? "?" : in_words(facts.element);
  if (!with_shape || facts.rank() == 0U) return element;
  return element + (facts.shape ? shape_text(*facts.shape) : "[]");
}

}  // namespace

bool Facts::has_type() const {
  if (is_tensor()) return is_known(element);
  return item && item->has_type() && (kind != TypeKind::map || is_known(element));
}

Expr Facts::count() const { return rank() ? product(*shape) : Expr(); }

Expr product(Dims dims) {
  // Numbers first: they multiply without touching the table of expressions.
  Expr numbers = 1;
  Expr symbols = 1;
  for (const Expr& dim : dims) {
    Expr& part = dim.number() ? numbers : symbols;
    part = part * dim;
  }
  return numbers * symbols;
}

bool types_differ(const Facts& a, const Facts& b) {
  if (a.kind == TypeKind::unknown || b.kind == TypeKind::unknown) return false;
  if (a.kind != b.kind) return true;
  if (a.element != b.element && a.element != ElementType::undefined && b.element != ElementType::undefined) return true;
  return a.item && b.item && types_differ(*a.item, *b.item);
}

Facts join(const Facts& a, const Facts& b, Arena& arena) {
  if (a.kind != b.kind) return {};
  return {
      .kind = a.kind,
      .is_assumed = a.is_assumed || b.is_assumed,
      .element = a.element == b.element ? a.element : ElementType::undefined,
      .shape = join(a.shape, b.shape, arena),
      .values = a.element == b.element ? join(a.values, b.values, arena) : std::nullopt,
      .constant = a.constant == b.constant ? a.constant : nullptr,
      .item = join_items(a, b, arena),
  };
}

Facts type_only(const Facts& facts, Arena& arena) {
  return {.kind = facts.kind,
          .element = facts.element,
          .item = facts.item ? &arena.make(type_only(*facts.item, arena)) : nullptr};
}

std::optional<std::vector<std::int64_t>> numbers_of(const std::optional<Dims>& values) {
  if (!values) return std::nullopt;
  std::vector<std::int64_t> result;
  result.reserve(values->size());
  for (const Expr& value : *values) {
    if (!value.number()) return std::nullopt;
    result.push_back(*value.number());
  }
  return result;
}

std::optional<std::vector<std::int64_t>> known_integers(const Model& model, const Facts& facts) {
  if (is_float(facts.element)) return std::nullopt;
  if (facts.constant && !facts.values) return read_integers(model, *facts.constant);
  return numbers_of(facts.values);
}

std::optional<std::vector<double>> known_reals(const Model& model, const Facts& facts) {
  if (facts.constant) return read_reals(model, *facts.constant);
  const std::optional<std::vector<std::int64_t>> scaled = numbers_of(facts.values);
  if (!scaled) return std::nullopt;
  std::vector<double> reals(scaled->begin(), scaled->end());
  if (is_float(facts.element)) {
    for (double& real : reals) real /= fixed_point_one;
  }
  return reals;
}

std::string shape_text(Dims dims) { return fmt::format("[{}]", separated(dims, ",")); }
std::string type_text(const Facts& facts) { return text_of(facts, false); }
std::string in_words(const Facts& facts) { return text_of(facts, true); }

}  // namespace onnxlint

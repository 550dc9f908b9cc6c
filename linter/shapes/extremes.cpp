#include "linter/shapes/extremes.h"

#include <utility>

#include "linter/ops/traits.h"

namespace onnxlint {
namespace {

std::optional<Extremes> extremes_of(const Call& call, std::size_t input) {
  if (call.in(input).extremes) return *call.in(input).extremes;
  const Expr only = call.scalar(input);
  return only.is_known() ? std::optional(Extremes{only, only}) : std::nullopt;
}

// Whether every element of one input meets every element of the other, as in `a[:, None] - b[None, :]`.
bool meet_in_all_pairs(const Call& call, const Extremes& a, const Extremes& b) {
  if (a.least.is(a.most) || b.least.is(b.most)) return true;
  if (!call.shape(0) || !call.shape(1)) return false;
  for (std::int64_t axis = 1; std::cmp_less_equal(axis, std::min(*call.in(0).rank(), *call.in(1).rank())); ++axis) {
    if (!call.dim(0, -axis).is(1) && !call.dim(1, -axis).is(1)) return false;
  }
  return true;
}

std::optional<Extremes> combined(const Call& call) {
  const std::optional<Extremes> a = extremes_of(call, 0);
  const std::optional<Extremes> b = extremes_of(call, 1);
  if (call.input_count() != 2 || !a || !b || !meet_in_all_pairs(call, *a, *b)) return std::nullopt;
  const bool is_shifted = a->counts_up && b->least.is(b->most) && call.in(1).count().is(1);
  if (call.is("Add")) return Extremes{a->least + b->least, a->most + b->most, is_shifted};
  if (call.is("Sub")) return Extremes{a->least - b->most, a->most - b->least, is_shifted};
  if (call.is("Min")) return Extremes{min(a->least, b->least), min(a->most, b->most)};
  if (call.is("Max")) return Extremes{max(a->least, b->least), max(a->most, b->most)};
  if (!is_at_most(0, a->least) || !is_at_most(0, b->least)) return std::nullopt;
  if (call.is("Mul")) return Extremes{a->least * b->least, a->most * b->most};
  if (call.is("Div")) return Extremes{floor_div(a->least, b->most), floor_div(a->most, b->least)};
  return std::nullopt;
}

std::optional<Extremes> mapped_one_to_one(const Call& call, const Extremes& known) {
  if (call.is("Neg")) return Extremes{0 - known.most, 0 - known.least};
  if (!call.is("Clip") || call.version() < 11) return std::nullopt;
  const auto clipped = [&](const Expr& value) {
    const Expr raised = call.has(1) ? max(value, call.scalar(1)) : value;
    return call.has(2) ? min(raised, call.scalar(2)) : raised;
  };
  return Extremes{clipped(known.least), clipped(known.most)};
}

// `cumsum(ones)`, which is how some models count positions.
std::optional<Extremes> running_total(const Call& call, const Extremes& known) {
  const std::optional<std::int64_t> axis = call.scalar(1).number();
  if (!axis || !known.least.is(1) || !known.most.is(1)) return std::nullopt;
  const std::int64_t left_out = call.integer("exclusive");
  return Extremes{1 - left_out, call.dim(0, *axis) - left_out};
}

std::optional<Extremes> derived(Call& call) {
  const Node& node = call.node();
  if (has_trait(node, Trait::broadcasts))
    return call.in(0).extremes || call.in(1).extremes ? combined(call) : std::nullopt;
  if (!call.in(0).extremes) return std::nullopt;
  Extremes known = *call.in(0).extremes;
  if (has_trait(node, Trait::rearranges | Trait::casts)) {
    const auto is_one = [](const Expr& size) { return size.is(1); };
    const Dims dims = call.out(0).shape.value_or(Dims());
    known.counts_up = known.counts_up && call.out(0).count().is(call.in(0).count()) &&
                      std::ranges::count_if(dims, is_one) + 1 >= std::ssize(dims);
    return known;
  }
  return call.is("CumSum") ? running_total(call, known) : mapped_one_to_one(call, known);
}

}  // namespace

void follow_extremes(Call& call) {
  if (call.out(0).extremes) return;
  const std::optional<Extremes> found = derived(call);
  if (found && found->least.is_known() && found->most.is_known()) call.out(0).extremes = &call.arena().make(*found);
}

}  // namespace onnxlint

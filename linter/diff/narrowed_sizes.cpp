#include "linter/diff/narrowed_sizes.h"

#include <fmt/format.h>

#include <set>

#include "linter/text/mapped.h"
#include "linter/text/phrases.h"

namespace onnxlint {
namespace {

struct Counterpart {
  Formula size;  // What old callers pass there, in the old model's symbols. Unknown if they pass nothing.
  std::size_t input = 0;
};

// By the new model's symbols. Names play no part in it.
std::vector<Counterpart> counterparts_of(const Interface& before, const Interface& after, const Pairing& inputs) {
  std::vector<Counterpart> counterparts(after.symbols.size());
  for (std::size_t index = 0; index < after.inputs.size(); ++index) {
    const std::optional<std::size_t> other = inputs.old_of(index);
    if (!other) continue;
    const auto& olds = before.inputs[*other].shape;
    const auto& news = after.inputs[index].shape;
    if (!olds || !news || olds->size() != news->size()) continue;
    for (std::size_t axis = 0; axis < news->size(); ++axis) {
      const std::optional<std::size_t> symbol = (*news)[axis].symbol;
      if (!symbol || counterparts[*symbol].size.is_known()) continue;
      const Axis& was = (*olds)[axis];
      if (was.symbol || was.size)
        counterparts[*symbol] = {was.symbol ? Formula::of_axis(*was.symbol) : was.formula, index};
    }
  }
  return counterparts;
}

}  // namespace

std::vector<Narrowing> narrowed_sizes(const Interface& before, const Interface& after, const Pairing& inputs) {
  if (before.acceptance.empty() || after.acceptance.empty()) return {};
  const std::vector<Counterpart> counterparts = counterparts_of(before, after, inputs);
  const std::vector<Formula> old_sizes = mapped(counterparts, &Counterpart::size);
  std::vector<Narrowing> narrowings;
  std::set<std::string_view> laws;
  for (std::size_t setting = 0; setting < std::max(before.acceptance.size(), after.acceptance.size()); ++setting) {
    const Region& taken = before.acceptance[std::min(setting, before.acceptance.size() - 1)].region;
    const Acceptance& now = after.acceptance[std::min(setting, after.acceptance.size() - 1)];
    for (const Acceptance::Bound& bound : now.bounds) {
      const Constraint on_old_calls = bound.constraint.in_terms_of(old_sizes).in_terms_of(taken.stand_ins);
      const std::optional<Point> call =
          on_old_calls.is_known() ? taken.find_failure(on_old_calls, usual_choices).failure : std::nullopt;
      const std::vector<std::size_t> axes = bound.constraint.axes();
      if (!call || axes.empty() || !laws.insert(bound.law).second) continue;
      const auto size_text = [&](std::size_t axis) {
        return fmt::format("{} is {}", quote(after.symbols[axis]), old_sizes[axis].at(*call).value_or(0));
      };
      const auto was_fixed = [&](std::size_t axis) { return old_sizes[axis].axes().empty(); };
      narrowings.push_back({counterparts[axes.front()].input,
                            fmt::format("{}{}{}: {} now fails if {}", bound.law, now.when.empty() ? "" : ", ", now.when,
                                        bound.node, listed(mapped(axes, size_text))),
                            !before.has_unknown_shapes || std::ranges::all_of(axes, was_fixed)});
    }
  }
  return narrowings;
}

bool took_another_size(const Interface& before, const Axis& axis, std::int64_t size) {
  if (axis.size || !axis.symbol) return axis.size != size;
  return std::ranges::any_of(before.acceptance, [&](const Acceptance& each) {
    const std::size_t own = each.region.stand_ins[*axis.symbol].lone_axis().value_or(*axis.symbol);
    return !((each.region.sizes[own] & each.region.sizes[*axis.symbol]) - SizeSet::of(size)).is_empty();
  });
}

}  // namespace onnxlint

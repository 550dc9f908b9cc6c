#include "linter/interface/output_sizes.h"

#include <fmt/format.h>

#include <set>

#include "linter/model/wording.h"

namespace onnxlint {
namespace {

using Outcome = SizeComparison::Outcome;

bool joins_axes_of_one_input(const Equation& equation, const Interface& model) {
  const std::optional<std::size_t> left = equation.left.lone_axis();
  const std::optional<std::size_t> right = equation.right.lone_axis();
  return left && right && model.dynamic_axes[*left].input == model.dynamic_axes[*right].input;
}

}  // namespace

OutputSizes::OutputSizes(Calls calls, const Interface& model, std::vector<Formula> axes)
    : axis_names_(std::move(calls.axis_names)), axes_(std::move(axes)) {
  const auto add = [&](const Equation& equation, std::vector<Equation>& to) {
    Equation translated{equation.left.in_terms_of(axes_), equation.right.in_terms_of(axes_)};
    if (translated.left.is_known() && translated.right.is_known()) to.push_back(std::move(translated));
  };
  // A node that mixes up the batch and the sequence needs them to be equal, which must not excuse it.
  for (const Equation& equation : model.needed) {
    if (!joins_axes_of_one_input(equation, model)) add(equation, equations_);
  }
  for (const Equation& equation : model.declared) {
    add(equation, joins_axes_of_one_input(equation, model) ? with_conflated_ : equations_);
  }
  equations_.insert(equations_.end(), calls.equations.begin(), calls.equations.end());
  if (!with_conflated_.empty()) with_conflated_.insert(with_conflated_.end(), equations_.begin(), equations_.end());
}

SizeComparison OutputSizes::compare(const Formula& expected, const Formula& actual) const {
  const Formula translated = actual.in_terms_of(axes_);
  if (!expected.is_known() || !translated.is_known()) return {};
  if (expected == translated) return {.outcome = Outcome::same};
  if (!samples_) samples_.emplace(axis_names_.size(), equations_);
  SizeComparison result = samples_->compare(expected, translated);
  if (!result.shows_difference() || with_conflated_.empty()) return result;

  // Inference cannot tell apart two axes that have one name.
  if (!conflated_samples_) conflated_samples_.emplace(axis_names_.size(), with_conflated_);
  result = conflated_samples_->compare(expected, translated);
  return result.shows_difference() ? result : SizeComparison();
}

std::string OutputSizes::example_text(const SizeComparison& comparison, const Formula& expected,
                                      const Formula& actual) const {
  std::set<std::string_view> seen;
  std::vector<std::string> sizes;
  for (const std::size_t axis : Formula::of(Formula::Operation::add, actual.in_terms_of(axes_), expected).axes()) {
    if (seen.insert(axis_names_[axis]).second)
      sizes.push_back(fmt::format("{} is {}", quote(axis_names_[axis]), comparison.example[axis]));
  }
  return sizes.empty() ? "at the sizes that callers pass" : "if " + listed(sizes);
}

}  // namespace onnxlint

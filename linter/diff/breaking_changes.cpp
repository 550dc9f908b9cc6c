#include "linter/diff/breaking_changes.h"

#include <fmt/format.h>

#include <algorithm>

#include "linter/diff/narrowed_sizes.h"
#include "linter/interface/output_sizes.h"
#include "linter/model/wording.h"
#include "linter/text/mapped.h"

namespace onnxlint {
namespace {

using Outcome = SizeComparison::Outcome;

bool has_same_sizes(const Port& before, const Port& after) {
  return before.shape && after.shape && std::ranges::equal(*before.shape, *after.shape, {}, &Axis::size, &Axis::size);
}

bool has_fixed_an_axis(const Port& before, const Port& after) {
  if (!before.shape || !after.shape || before.shape->size() != after.shape->size()) return false;
  const auto is_not_newly_fixed = [](const Axis& was, const Axis& is) { return !was.is_dynamic || !is.size; };
  return !std::ranges::equal(*before.shape, *after.shape, is_not_newly_fixed);
}

// Each dynamic axis of the new model's inputs, as the size that old callers pass there. Names play no part in it.
std::vector<Formula> in_old_terms(const Interface& before, const Interface& after, std::vector<Equation>& now_fixed) {
  std::vector<Formula> axes(after.dynamic_axes.size());
  const Pairing pairing = pair_ports(before.inputs, after.inputs);
  for (std::size_t index = 0; index < before.inputs.size(); ++index) {
    const std::optional<std::size_t> other = pairing.new_of(index);
    if (!other) continue;
    const auto& olds = before.inputs[index].shape;
    const auto& news = after.inputs[*other].shape;
    if (!olds || !news || olds->size() != news->size()) continue;
    for (std::size_t axis = 0; axis < olds->size(); ++axis) {
      const Formula& was = (*olds)[axis].formula;
      const Formula& is = (*news)[axis].formula;
      if (const std::optional<std::size_t> number = is.lone_axis()) {
        axes[*number] = was;
      } else if (was.lone_axis() && is.is_known()) {
        now_fixed.push_back({was, is});
      }
    }
  }
  return axes;
}

OutputSizes for_old_callers(const Interface& before, const Interface& after) {
  OutputSizes::Calls calls{before.axis_names(), before.needed};
  calls.equations.insert(calls.equations.end(), before.declared.begin(), before.declared.end());
  std::vector<Formula> axes = in_old_terms(before, after, calls.equations);
  return {std::move(calls), after, std::move(axes)};
}

// What is wrong with the type of one input or output.
struct Differences {
  std::vector<std::string> notes;
  bool is_certain = false;

  void add(std::string note, bool is_note_certain = true) {
    notes.push_back(std::move(note));
    is_certain = is_certain || is_note_certain;
  }
};

class Comparison {
 public:
  Comparison(const Interface& before, const Interface& after, const RuleSettings& rule)
      : before_(before), after_(after), rule_(rule), sizes_(for_old_callers(before, after)) {}

  std::vector<Finding> run() && {
    narrowings_ = narrowed_sizes(before_, after_, pair_ports(before_.inputs, after_.inputs));
    compare_side(before_.inputs, after_.inputs, true);
    has_broken_input_ = !findings_.empty();
    report_lost_defaults();
    compare_side(before_.outputs, after_.outputs, false);
    report_uncompared();
    compare_batching();
    return std::move(findings_);
  }

 private:
  [[nodiscard]] std::string advice(const Advice& wordings) const {
    return std::string(after_.exporter.choose(wordings));
  }

  // `at` is absent for what the new model no longer has.
  Finding& report(const std::string& subject, const Port* at, std::string message, Severity level = Severity::error) {
    return findings_.emplace_back(Finding{.rule = std::string(rule_.rule->id),
                                          .category = std::string(in_words(rule_.rule->category)),
                                          .severity = level == Severity::note ? level : rule_.severity.value_or(level),
                                          .message = std::move(message),
                                          .location = at ? at->location : Location{.graph = "main"},
                                          .subject = subject});
  }

  [[nodiscard]] std::string_view side() const { return is_input_ ? "input" : "output"; }

  void compare_side(const std::vector<Port>& olds, const std::vector<Port>& news, bool is_input) {
    is_input_ = is_input;
    const Pairing pairing = pair_ports(olds, news);
    bool has_lost_any = false;
    for (std::size_t index = 0; index < olds.size(); ++index) {
      if (const std::optional<std::size_t> other = pairing.new_of(index)) {
        compare(olds[index], news[*other]);
      } else {
        report_removed(olds[index]);
        has_lost_any = true;
        if (is_input && !olds[index].is_optional) has_changed_input_ = true;
      }
    }
    for (std::size_t index = 0; is_input && index < news.size(); ++index) {
      if (pairing.old_of(index) || news[index].is_optional) continue;
      report(news[index].name, &news[index], fmt::format("input {} was added", quote(news[index].name))).notes = {
          fmt::format("it is {}, and old callers do not supply it", news[index].type())};
      findings_.back().help = "have the callers supply it, or give it a default with an initializer of the same name";
    }
    if (!is_input && !has_lost_any) check_order(olds, news, pairing);
  }

  void report_removed(const Port& port) {
    if (port.is_optional) {
      lost_defaults_.push_back(port.name);
      return;
    }
    Finding& finding = report(port.name, nullptr, fmt::format("{} {} was removed", side(), quote(port.name)));
    finding.notes = {fmt::format("it was {}; a runtime refuses a call that {} it", port.type(),
                                 is_input_ ? "still supplies" : "still asks for")};
    finding.help =
        is_input_ ? advice({.pytorch = "if the model should still depend on it, have `forward` use it as a tensor: an "
                                       "exporter drops an input that it cannot trace to an output",
                            .otherwise = "if the model should still depend on it, see that it reaches an output: an "
                                         "exporter drops an input that does not"})
                  : advice({.pytorch = "return it from `forward` and name it in `output_names`, or update the callers",
                            .otherwise = "export it among the outputs, or update the callers"});
  }

  void report_uncompared() {
    if (uncompared_.empty() || has_broken_input_ || has_changed_input_) return;
    const auto names = mapped(uncompared_, [](const Port* port) { return quote(port->name); });
    const std::string message = fmt::format("the shape of {} {} was not compared in full",
                                            names.size() == 1 ? "output" : "outputs", listed(names));
    Finding& finding = report(uncompared_.front()->name, uncompared_.front(), message, Severity::note);
    finding.notes = {"inference cannot confirm in the new model a size that the old one had"};
    finding.help = "compare these sizes by running both models";
  }

  // These are mostly weights that an exporter listed as inputs, and that nobody supplies.
  void report_lost_defaults() {
    if (lost_defaults_.empty()) return;
    const std::vector<std::string> names = mapped(lost_defaults_, quote);
    const std::string message = fmt::format("the optional {} {} can no longer be supplied as before",
                                            names.size() == 1 ? "input" : "inputs", listed(names));
    report(lost_defaults_.front(), nullptr, message, Severity::note).notes = {
        "only callers that replace an initializer are affected"};
  }

  void compare(const Port& before, const Port& after) {
    const auto [differences, is_certain] = type_differences(before, after);
    if (before.is_optional && after.is_optional) {
      if (before.name != after.name || !differences.empty()) lost_defaults_.push_back(before.name);
      return;
    }
    if (after.is_optional) has_changed_input_ = true;
    const std::string name = quote(before.name);
    if (before.name != after.name) {
      report(before.name, &after, fmt::format("{} {} was renamed to {}", side(), name, quote(after.name))).help =
          after_.exporter.is_pytorch()
              ? fmt::format("keep the old name with `{}_names` when exporting, or update the callers", side())
              : "keep the old name, or update the callers";
    } else if (before.is_optional) {
      report(before.name, &after, fmt::format("input {} has lost its default, and must now be supplied", name)).help =
          "keep its initializer, or have the callers supply it";
    }
    if (differences.empty()) return;
    if (is_input_ && before.kind() == after.kind() && has_same_sizes(before, after)) {
      Finding& finding =
          report(before.name, &after,
                 fmt::format("input {} is declared {}, but no longer takes every size that it did", name, after.type()),
                 is_certain ? Severity::error : Severity::warning);
      finding.notes = differences;
      if (!is_certain)
        finding.notes.emplace_back(
            "the old model has shapes that inference cannot tell, and may have refused them too");
      finding.help = "`onnxlint check` says what limits the new model and how to mend it; otherwise update the callers";
      return;
    }
    const std::string message =
        before.type() == after.type()
            ? fmt::format("output {} is still {}, but the names now stand for other axes of the inputs", name,
                          after.type())
            : fmt::format("{} {} was {}, and is now {}", side(), name, before.type(), after.type());
    Finding& finding = report(before.name, &after, message, is_certain ? Severity::error : Severity::warning);
    finding.notes = differences;
    finding.help = has_fixed_an_axis(before, after)
                       ? advice({.pytorch = "keep the axis dynamic with `dynamic_shapes` or `dynamic_axes` when "
                                            "exporting, or update the callers",
                                 .otherwise = "keep the axis dynamic when exporting, or update the callers"})
                       : "export with the old type and shape, or update the callers";
  }

  Differences type_differences(const Port& before, const Port& after) {
    if (before.opening.empty() || after.opening.empty()) return {};
    Differences differences;
    if (before.kind() != after.kind())
      differences.add(fmt::format("its type is {}, not {}", after.kind(), before.kind()));
    if (!after.shape && before.shape && !is_input_) uncompared_.push_back(&after);
    if (!after.shape || before.closing != after.closing) return differences;
    if (!before.shape) {
      if (is_input_) differences.add(fmt::format("its rank was open, and is now {}", after.shape->size()));
    } else if (before.shape->size() != after.shape->size()) {
      differences.add(fmt::format("its rank is {}, not {}", after.shape->size(), before.shape->size()));
    } else {
      bool is_compared = true;
      for (std::size_t axis = 0; axis < after.shape->size(); ++axis) {
        const Axis& was = (*before.shape)[axis];
        const Axis& is = (*after.shape)[axis];
        compare_fixed_size(was, is, axis, differences);
        if (!is_input_ && !compare_formula(was, is, axis, differences)) is_compared = false;
      }
      if (!is_compared && differences.notes.empty()) uncompared_.push_back(&after);
    }
    for (const Narrowing& narrowing : narrowings_) {
      if (&after_.inputs[narrowing.input] == &after) differences.add(narrowing.text, narrowing.is_certain);
    }
    if (is_input_ && (!differences.notes.empty() || has_fixed_an_axis(before, after))) has_changed_input_ = true;
    return differences;
  }

  void compare_fixed_size(const Axis& before, const Axis& after, std::size_t axis, Differences& differences) const {
    if (!after.size || before.size == after.size || (is_input_ && !took_another_size(before_, before, *after.size)))
      return;
    if (before.size) {
      differences.add(fmt::format("axis {} is {}, not {}", axis, *after.size, *before.size));
    } else if (before.is_dynamic && (is_input_ || !has_changed_input_)) {  // Otherwise the input is the cause.
      differences.add(fmt::format("axis {} was dynamic, and is now fixed at {}", axis, *after.size));
    }
  }

  // Of an output's axis. Returns false if less is known of it than was.
  bool compare_formula(const Axis& before, const Axis& after, std::size_t axis, Differences& differences) const {
    // What rested on a declaration may have been that of an input which is reported already.
    if (!before.formula.is_known() || (has_broken_input_ && !before.is_inferred)) return true;
    const bool is_as_sure = after.is_inferred || !before.is_inferred;
    if (after.size && (before.size || before.is_dynamic)) return is_as_sure;
    const SizeComparison comparison = sizes_.compare(before.formula, after.formula);
    if (!comparison.shows_difference()) return comparison.outcome == Outcome::same && is_as_sure;
    const bool is_inferred = before.is_inferred && after.is_inferred;
    differences.add(fmt::format("{}, axis {} was {} and is now {}{}",
                                sizes_.example_text(comparison, before.formula, after.formula), axis, comparison.first,
                                comparison.second, is_inferred ? "" : ", going by what the models declare"),
                    is_inferred && comparison.outcome == Outcome::differs);
    return true;
  }

  void compare_batching() {
    using Kind = axes::Verdict::Kind;
    if (before_.batching.kind != Kind::independent || after_.batching.kind != Kind::mixed) return;
    Finding& finding = report("batching", nullptr, "a sample's result now depends on the rest of its batch");
    finding.notes = {after_.batching.reason};
    finding.help = "keep the samples apart as before, or have callers pass one at a time";
  }

  // Inputs are always given by name, but `session.run(None, ...)` returns a list.
  void check_order(const std::vector<Port>& olds, const std::vector<Port>& news, const Pairing& pairing) {
    for (std::size_t index = 0; index < olds.size(); ++index) {
      const std::size_t now = pairing.new_of(index).value_or(index);
      if (now == index) continue;
      const std::string message =
          fmt::format("output {} has moved from position {} to {}", quote(olds[index].name), index, now);
      Finding& finding = report(olds[index].name, &news[now], message, Severity::warning);
      finding.notes = {
          fmt::format("a caller that takes outputs by position now gets {} in its place", quote(news[index].name))};
      finding.help =
          advice({.pytorch = "keep the order in which `forward` returns them, and add new outputs at the end",
                  .otherwise = "keep the order of the outputs, and add new ones at the end"});
      return;
    }
  }

  const Interface& before_;
  const Interface& after_;
  const RuleSettings& rule_;
  OutputSizes sizes_;
  std::vector<Narrowing> narrowings_;
  std::vector<const Port*> uncompared_;
  std::vector<Finding> findings_;
  std::vector<std::string> lost_defaults_;
  bool is_input_ = true;
  bool has_broken_input_ = false;
  bool has_changed_input_ = false;  // In a way that can fix the size of an output.
};

}  // namespace

Pairing pair_ports(const std::vector<Port>& olds, const std::vector<Port>& news) {
  Pairing pairing(olds.size(), news.size());
  pairing.by(olds, news, [](const Port& port) { return '\n' + port.name; });
  const auto by_place = [&](const auto& likeness) {
    const auto key = [&](const Port& port, std::size_t index) {
      return fmt::format("{} {} {}", index, port.is_optional, likeness(port));
    };
    pairing.by([&](std::size_t index) { return key(olds[index], index); },
               [&](std::size_t index) { return key(news[index], index); });
  };
  by_place([](const Port& port) { return port.type(); });
  pairing.by(olds, news, [](const Port& port) { return fmt::format("{} {}", port.is_optional, port.type()); });
  // The same but for the names of dynamic axes, which tend to be renamed along with their input.
  by_place([](const Port& port) {
    return port.type([](const Axis& axis, std::size_t /*index*/) { return in_words(Axis{.size = axis.size}); });
  });
  return pairing;
}

std::vector<Finding> breaking_changes(const Interface& before, const Interface& after, const RuleSettings& rule) {
  return Comparison(before, after, rule).run();
}

}  // namespace onnxlint

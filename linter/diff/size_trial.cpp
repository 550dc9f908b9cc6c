#include "linter/diff/size_trial.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "linter/diff/breaking_changes.h"
#include "linter/text/phrases.h"

namespace onnxlint {
namespace {

bool knows(const Snapshot& model, const std::string& flag) {
  const auto misfit = std::ranges::find(model.sizes.misfits, flag, &SizeFit::Misfit::flag);
  return misfit == model.sizes.misfits.end() || !misfit->input.empty();
}

Finding refusal_of(const Snapshot& before, const Snapshot& after, const std::string& sizes) {
  const SizeFit::Misfit& refusal = *after.sizes.refusal();
  Finding finding{.message = fmt::format("input {} no longer takes {}", quote(refusal.input), sizes),
                  .notes = {refusal.reason},
                  .help = "export with inputs that take these sizes, or update the callers",
                  .location = {.graph = "main"},
                  .subject = refusal.input};
  const std::vector<Port>& inputs = after.interface.inputs;
  if (const auto port = std::ranges::find(inputs, refusal.input, &Port::name); port != inputs.end()) {
    finding.location = port->location;
    // Breaking changes go by the old name.
    if (const auto old = pair_ports(before.interface.inputs, inputs).old_of(port - inputs.begin()))
      finding.subject = before.interface.inputs[*old].name;
  }
  return finding;
}

}  // namespace

std::string_view in_words(SizeOutcome outcome) {
  static constexpr auto names = std::to_array<std::string_view>({"unconcerned", "accepted", "refused", "fails"});
  return names.at(static_cast<std::size_t>(outcome));
}

SizeOutcome size_outcome(const Snapshot& model) {
  if (model.sizes.refusal()) return SizeOutcome::refused;
  if (model.sizes.taken.empty()) return SizeOutcome::unconcerned;
  return model.size_faults.empty() ? SizeOutcome::accepted : SizeOutcome::fails;
}

std::string sizes_text(const GivenSizes& wanted, const Snapshot* before, const Snapshot& after) {
  std::vector<std::string> sizes;
  for (const std::string& flag : flags_of(wanted)) {
    if (knows(after, flag) || (before && knows(*before, flag))) sizes.push_back(flag.substr(flag.find(' ') + 1));
  }
  return sizes.empty() ? "" : listed(sizes, "and", sizes.size());
}

std::vector<GivenSizes::Dimension> borrowed_sizes(const Snapshot& model, const Snapshot& other) {
  const auto is_meant_for_other = [&](const SizeFit::Misfit& misfit) {
    return misfit.input.empty() && knows(other, misfit.flag);
  };
  if (std::ranges::none_of(model.sizes.misfits, is_meant_for_other)) return {};
  const std::vector<Port>& lenders = other.interface.inputs;
  const Pairing pairing = pair_ports(lenders, model.interface.inputs);
  std::vector<GivenSizes::Dimension> borrowed;
  for (const SizeFit::SizedAxis& sized : other.sizes.axes) {
    const auto lender = std::ranges::find(lenders, sized.input, &Port::name);
    const auto own = lender == lenders.end() ? std::nullopt : pairing.new_of(lender - lenders.begin());
    if (!own) continue;
    const Port& port = model.interface.inputs[*own];
    if (!port.shape || !lender->shape || port.shape->size() != lender->shape->size()) continue;
    const auto is_it = [&](const SizeFit::SizedAxis& each) {
      return each.input == port.name && each.axis == sized.axis;
    };
    if (std::ranges::none_of(model.sizes.axes, is_it))
      borrowed.push_back({unnamed_axis(port.name, sized.axis), sized.size});
  }
  return borrowed;
}

void add_size_breaks(const Snapshot& before, const Snapshot& after, const std::string& sizes, const RuleSettings& rule,
                     std::vector<Finding>& breaking) {
  if (size_outcome(before) != SizeOutcome::accepted) return;
  const auto add = [&](Finding finding) {
    finding.rule = rule.rule->id;
    finding.category = in_words(rule.rule->category);
    finding.severity = rule.severity.value_or(Severity::error);
    breaking.push_back(std::move(finding));
  };
  if (after.sizes.refusal()) {
    Finding finding = refusal_of(before, after, sizes);
    // One finding for each cause: the input's new type is reported already, as a rule.
    const auto known = std::ranges::find_if(breaking, [&](const Finding& other) {
      return other.subject == finding.subject && other.severity == rule.severity.value_or(Severity::error);
    });
    if (known == breaking.end()) return add(std::move(finding));
    known->notes.push_back(finding.message);
  }
  for (Finding finding : after.size_faults) {
    finding.message = fmt::format("{} fails at {}, which the old model took", finding.message, sizes);
    if (finding.help.empty()) finding.help = "make the model take these sizes again, or update the callers";
    add(std::move(finding));
  }
}

}  // namespace onnxlint

#include "linter/engine/report_faults.h"

#include <map>

#include "linter/sizes/size_wording.h"

namespace onnxlint {
namespace {

std::uint32_t offset_of(const Fault& fault) { return fault.site.place.value_or(Place{}).offset; }

Report report_fault(Context& context, const Fault& fault, std::string_view default_help) {
  Report report = context.report(fault.site, "{}", fault.message);
  for (const std::string& note : fault.notes) report.note("{}", note);
  report.help("{}", fault.advice.empty() ? default_help : fault.advice);
  if (!fault.is_certain) report.lower_to(Severity::warning);
  return report;
}

std::string given_text(const GivenSizes& given) {
  std::vector<std::string> parts;
  parts.reserve(given.inputs.size() + given.dimensions.size());
  for (const auto& [name, sizes] : given.inputs)
    parts.push_back(fmt::format("{} is {}", quote(name), list_text(sizes)));
  for (const auto& [name, size] : given.dimensions) parts.push_back(fmt::format("{} is {}", quote(name), size));
  return listed(parts);
}

}  // namespace

void report_faults(Context& context, FaultKind kind, std::string_view default_help,
                   void (*offer_fix)(Report&, const Fault&, Context&)) {
  std::vector<const Fault*> always;
  for (const Fault& fault : context.get<Inference>().faults()) {
    if (fault.kind == kind) always.push_back(&fault);
  }
  if (kind == FaultKind::shape) {
    for (const Fault& fault : context.get<AcceptedSizes>().faults()) always.push_back(&fault);
  }

  if (const Model& model = context.model(); !model.given_sizes.empty()) {
    std::multimap<std::uint32_t, const Fault**> known;
    for (const Fault*& fault : always) known.emplace(offset_of(*fault), &fault);
    for (const Fault& fault : inference_at_given_sizes(context.analyses()).faults()) {
      const auto [first, end] = known.equal_range(offset_of(fault));
      const auto says_as_much = [&](const auto& other) {
        return *other.second && ((*other.second)->is_certain || !fault.is_certain);
      };
      if (fault.kind != kind || std::any_of(first, end, says_as_much)) continue;
      for (auto weaker = first; weaker != end; ++weaker) *weaker->second = nullptr;
      Report report = report_fault(context, fault, default_help);
      report.note("this is at the given sizes: {}", given_text(model.given_sizes));
      if (const std::string laws = unmet_laws(context.analyses()); !laws.empty()) report.help("{}", laws);
    }
  }
  for (const Fault* fault : always) {
    if (!fault) continue;
    Report report = report_fault(context, *fault, default_help);
    if (offer_fix) offer_fix(report, *fault, context);
  }
}

}  // namespace onnxlint

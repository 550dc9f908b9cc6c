#include "linter/engine/report_faults.h"

#include "linter/shapes/inference.h"

namespace onnxlint {

void report_faults(Context& context, FaultKind kind, std::string_view default_help,
                   void (*offer_fix)(Report&, const Fault&, Context&)) {
  for (const Fault& fault : context.get<Inference>().faults()) {
    if (fault.kind != kind) continue;
    Report report = context.report(fault.site, "{}", fault.message);
    for (const std::string& note : fault.notes) report.note("{}", note);
    report.help("{}", fault.advice.empty() ? default_help : fault.advice);
    if (!fault.is_certain) report.lower_to(Severity::warning);
    if (offer_fix) offer_fix(report, fault, context);
  }
}

}  // namespace onnxlint

#pragma once

#include "linter/engine/context.h"
#include "linter/shapes/fault.h"

namespace onnxlint {

/// Reports the faults of one kind that inference found: the certain ones as errors, the others as warnings.
/// Those at the sizes that the user gives are among them. `default_help` serves those that bring no advice of their
/// own.
void report_faults(Context& context, FaultKind kind, std::string_view default_help,
                   void (*offer_fix)(Report&, const Fault&, Context&) = nullptr);

/// The whole check of a rule that reports nothing else.
template <FaultKind Kind, const std::string_view& DefaultHelp, auto OfferFix = nullptr>
void check_faults(const Model& /*model*/, Context& context) {
  report_faults(context, Kind, DefaultHelp, OfferFix);
}

}  // namespace onnxlint

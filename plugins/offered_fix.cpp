#include "plugins/offered_fix.h"

#include "linter/edit/removal.h"
#include "linter/ops/custom_operators.h"
#include "linter/platform/descriptor.h"

namespace onnxlint::plugins {

void offer_fix(Context& context, Report& report, std::string title, bool is_safe,
               const std::function<void(GraphChange&)>& record) {
  if (title.empty()) throw std::runtime_error("it offered a fix without a title");
  if (!may_remove_values(context.model())) return;
  Edits written(context.model());
  const Settings& settings = context.settings();
  if (settings.edits && (is_safe || settings.with_unsafe_fixes)) {
    try {
      GraphChange change;
      record(change);
      change.write(written, context.analyses());
      if (written.all().empty()) return;
    } catch (const IoError&) {
      throw;
    } catch (const ShapeFunctionFailure&) {
      throw;
    } catch (const std::runtime_error& error) {
      written = Edits(context.model());
      written.refuse(fmt::format("the fix of {} from plugin {} failed: {}", quote(context.rule().id),
                                 quote(context.rule().plugin), error.what()));
    }
  }
  const auto hand_over = [&](Edits& edits) { edits = std::move(written); };
  is_safe ? report.fix(std::move(title), hand_over) : report.unsafe_fix(std::move(title), hand_over);
}

}  // namespace onnxlint::plugins

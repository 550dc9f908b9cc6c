#include "rules/validity/loaded_shapes.h"

#include "linter/edit/declaration_edits.h"
#include "linter/edit/rewrite.h"
#include "linter/shapes/inference.h"
#include "linter/shapes/interpreter.h"
#include "linter/shapes/loading.h"
#include "linter/structure/liveness.h"

namespace onnxlint {

LoadedShapes::LoadedShapes(Analyses& analyses) {
  Edits edits(analyses.model());
  for (const Contradiction& stale : analyses.get<Inference>().contradictions()) {
    undeclare_shape(edits, *stale.declaration);
  }
  trial_ = try_out(std::move(edits));
  Analyses of_trial(*trial_);
  Interpreter(of_trial, full_, Knowledge::full).run();
  infer_as_loaded(of_trial, full_, loaded_);
}

std::optional<std::vector<Expr>> LoadedShapes::of(const Value& value) const {
  // The trial numbers its values alike.
  const Facts& loaded = loaded_.facts[value.id];
  const Facts& full = full_.facts[value.id];
  if (!can_declare(loaded) || loaded.rank() != full.rank() || value.graph->function) return std::nullopt;
  std::vector<Expr> dims(loaded.shape->size());
  for (std::size_t axis = 0; axis < dims.size(); ++axis) {
    if (in_words((*loaded.shape)[axis]) == in_words((*full.shape)[axis])) dims[axis] = (*full.shape)[axis];
  }
  return dims;
}

bool can_declare_output(const Value& output, const Facts& facts, Context& context) {
  if (!can_declare(facts)) return false;
  const auto is_live = [&](const Use& use) { return context.get<Liveness>().is_live(*use.node); };
  if (std::ranges::none_of(output.uses, is_live)) return true;
  const std::optional<std::vector<Expr>> loaded = context.get<LoadedShapes>().of(output);
  return loaded && std::ranges::equal(*facts.shape, *loaded, [](const Expr& size, const Expr& certain) {
           return !size.number() || size.is(certain);
         });
}

}  // namespace onnxlint

#pragma once

// Puts a target's answers into words, with what would work.

#include "linter/targets/problem.h"
#include "linter/targets/support.h"

namespace onnxlint::targets {

/// How the target's answers are known.
std::string basis_note(const Target& target);
/// `import` is null for the IR version.
Problem explain_limit(const Target& target, const VersionLimit& limit, const Model& model, const OpsetImport* import);
Problem explain_answer(const Target& target, const Answer& answer, const Node& node, Analyses& analyses);
/// For a restriction on the model as a whole.
Problem explain_restriction(const Target& target, const Restriction& restriction, Analyses& analyses);

}  // namespace onnxlint::targets

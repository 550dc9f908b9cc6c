#include "linter/engine/rule.h"

namespace onnxlint::rules::unmatched_model {

// The runner reports this rule, once it has found the files.
extern const Rule rule{
    .id = "unmatched-model",
    .category = Category::config,
    .severity = Severity::warning,
    .manual =
        {
            .summary = "A `[[model]]` whose `path` matches no model.",
            .why = "After a rename, the entry's contract and targets no longer apply to anything, and the model passes "
                   "without them. It is a warning if the run searched the folder where the model should be, or if "
                   "`--changed-since` or `--pre-commit` sees that the model has gone. It is a note if the entry states "
                   "neither a "
                   "contract nor targets, or if the run only lints a neighbour that has no contract."
                   " With `--changed-since` it is also a warning if the configuration has changed. A wildcard in a "
                   "list of which another pattern matches gets only a note.",
            .remedy = "Correct the `path`, or delete the entry. If some runs rightly do without the model, accept the "
                      "finding with an `[[allow]]` whose `subject` is that path.",
            .quiet = "A model that exists but is not part of this run, or that DVC has not pulled.",
        },
};

}  // namespace onnxlint::rules::unmatched_model

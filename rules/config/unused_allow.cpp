#include "linter/engine/rule.h"

namespace onnxlint::rules::unused_allow {

// The runner reports this rule, once it has all the findings.
extern const Rule rule{
    .id = "unused-allow",
    .category = Category::config,
    .severity = Severity::note,
    .manual =
        {
            .summary = "An `[[allow]]` or baseline entry that matches nothing, or has expired.",
            .why = "An entry that outlives its finding accepts the same fault unseen when it comes back. One whose "
                   "`path` matches no file is usually a slip, or was left behind by a rename. An `[[allow]]` accepts "
                   "nothing after the day on which it `expires`.",
            .remedy = "Delete the `[[allow]]`, or run `onnxlint baseline` again. To make stale entries fail a run, set "
                      "this rule's `severity` to `warning`.",
            .quiet = "An entry that the run cannot judge: its rule did not run, a model that it applies to was not "
                     "linted or not checked to the end, or its findings depend on a flag such as `--target`."
                     " Nor is an `[[allow]]` whose `path` leads out of the configuration's folder, or one in a run "
                     "that covers only a part of a project of more than 5,000 files.",
        },
};

}  // namespace onnxlint::rules::unused_allow

#include "linter/engine/rule.h"

namespace onnxlint::rules::breaking_change {

// `onnxlint diff` reports this rule, since it takes two models.
extern const Rule rule{
    .id = "breaking-change",
    .category = Category::interface,
    .severity = Severity::error,
    .manual =
        {
            .summary = "`onnxlint diff` found a change to the inputs or outputs that stops old callers from working.",
            .why =
                "A runtime refuses a call that leaves out an input, supplies or asks for a name that the model lacks, "
                "or has another type or size than the model takes. So it is an error to add a required input, to "
                "remove or rename an input or output, to change a type, a rank or a fixed size, and to fix a "
                "dimension that was dynamic. An input that vanishes was often folded away by the exporter.\n\n"
                "A node that refuses a size which the old model took is an error too, and so is one that fails at the "
                "sizes of `--shape` or `--dim`. Narrower sizes are a warning if the old model has unknown shapes, "
                "since it may have refused them as well.\n\n"
                "It is also an error if an output has another size for the same inputs: its axes traded places, say, "
                "or a cache is no longer extended. That is a warning if it holds only at some sizes, or if only the "
                "declarations tell. A note names the outputs whose sizes inference can no longer confirm.\n\n"
                "An output that moves to another position is a warning: it breaks only callers that take outputs "
                "by position. An input with an initializer that goes or changes is a note."
                "\n\nIt is an error if the samples of a batch were independent and are now mixed. Outputs are "
                "compared in terms of the inputs' axes, so the names of dimensions play no part, and a size that"
                " was unknown promised nothing. Only `ignore = [\"breaking-change\"]` turns this rule off; "
                "neither `select` nor ignoring its category does.",
            .remedy = "Export with the old interface. If the change is intended, update the callers, and accept it "
                      "with an `[[allow]]` that names the input or output as its `subject` and soon `expires`.",
            .quiet = "New weights, operators or opsets; an output added at the end; a new input with an initializer; "
                     "an input's fixed dimension that is now dynamic; another name for a dynamic one; another order of "
                     "inputs.",
        },
};

}  // namespace onnxlint::rules::breaking_change

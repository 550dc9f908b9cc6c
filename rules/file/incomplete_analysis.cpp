#include "linter/engine/rule.h"

namespace onnxlint::rules::incomplete_analysis {

// The runner reports this rule when a worker dies, or when weights are out of reach and no other rule says so.
extern const Rule rule{
    .id = "incomplete-analysis",
    .category = Category::file,
    .severity = Severity::error,
    .manual =
        {
            .summary = "A crash, a limit, a failing plugin or weights out of reach stopped the check of a model.",
            .why =
                "The model may have faults that were never looked for. What was not checked must not pass, so the "
                "run ends with exit code 2 whatever `--fail-on` says, and this rule cannot be ignored or allowed.\n\n"
                "Each file is analysed in a worker process, so the other files still finish. The finding says what "
                "stopped the worker, what it was doing, and at which node. If that was a plugin, the finding names it, "
                "and the other rules still report.\n\n"
                "It is also reported if a rule needed external weights that could not be read, and no other finding "
                "says so: "
                "the model has no folder, or `missing-external-data` or `unsafe-external-path` is off.",
            .remedy = "If a limit was reached, raise it with `--time-limit SECONDS` or `--memory-limit MIB`, or with "
                      "the settings of the same names; 0 turns a limit off. The defaults are far above what real "
                      "models need, so be wary of a small file from elsewhere that reaches one.\n\n"
                      "If weights were not read, name their folder with `--data-dir`, or check the graph alone with "
                      "`--skip-weights`.\n\n"
                      "A crash is a bug in onnxlint, or in the plugin that the finding names. Please report it, with "
                      "the model if you can share it.",
            .quiet =
                "An analysis that uses up a budget of precision finishes, and the report says what it did not check.",
        },
};

}  // namespace onnxlint::rules::incomplete_analysis

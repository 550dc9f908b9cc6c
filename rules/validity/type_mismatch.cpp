#include "linter/engine/report_faults.h"
#include "rules/validity/left_casts.h"

namespace onnxlint::rules::type_mismatch {

constexpr std::string_view default_help = "cast the value to the type that the operator takes";

extern const Rule rule{
    .id = "type-mismatch",
    .category = Category::validity,
    .severity = Severity::error,
    .manual =
        {
            .summary = "A value whose type its operator does not take, or that is not the declared one.",
            .why = "ONNX never converts types implicitly, so runtimes refuse the model. The usual causes are a float16 "
                   "conversion that missed a constant or a `Cast`, a NumPy double among floats, and int32 where shapes "
                   "and indices must be int64.",
            .remedy = "Insert a `Cast`, or store the constant in the right type. If a declaration is stale, correct or "
                      "delete it.",
            .fix = "Unsafe: if a `Cast` yields one float type and all around it has another, sets its `to` to that.",
            .quiet = "A type that the specification allows but one runtime has no kernel for.",
            .example = R"(<ir_version: 8, opset_import: ["" : 17]>
g (float16[N,3] x) => (float16[N,3] y) <float[3] bias = {1, 2, 3}> {
  y = Add(x, bias)
})",
        },
    .check_model = check_faults<FaultKind::type, default_help, offer_cast_type>,
};

}  // namespace onnxlint::rules::type_mismatch

#include "linter/engine/report_faults.h"

namespace onnxlint::rules::invalid_quantization {

constexpr std::string_view default_help = "quantise the model again";

extern const Rule rule{
    .id = "invalid-quantization",
    .category = Category::validity,
    .severity = Severity::error,
    .manual =
        {
            .summary = "Quantisation parameters that do not fit their tensor.",
            .why = "Scales and zero points must have the same shape: one value, one for each slice along `axis`, or "
                   "one for each block. Otherwise the node fails when it runs. A scale that is zero, negative or not "
                   "finite is a warning: the model runs, and computes garbage.",
            .remedy = "Quantise again. For per-channel weights, set `axis` to the channel axis; its default is 1, "
                      "while a `Conv` weight has its channels on axis 0.",
            .quiet = "Parameters whose shape is unknown. Negative scales, and zeros among others, for the blocks or "
                     "channels of stored weights, as ONNX Runtime's 4-bit quantizer writes them.",
            .example = R"(<ir_version: 8, opset_import: ["" : 17]>
g (int8[2,3] w) => (float[2,3] y) <float[2] scale = {0.1, 0.2}> {
  y = DequantizeLinear(w, scale)
})",
        },
    .check_model = check_faults<FaultKind::quantization, default_help>,
};

}  // namespace onnxlint::rules::invalid_quantization

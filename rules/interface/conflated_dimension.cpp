#include "linter/axes/conflation.h"
#include "linter/engine/context.h"

namespace onnxlint::rules::conflated_dimension {
namespace {

void check(const Model& /*model*/, Context& context) {
  const std::optional<axes::Conflation> found = axes::find_conflation(context.analyses());
  if (!found) return;
  const std::string name = in_words(found->length);
  context
      .report(*found->second->value, "inputs {} and {} both call a length {}, but the two differ in use", *found->first,
              *found->second, quote(name))
      .subject(name)
      .note("{}", found->evidence)
      .advise({.pytorch = "give each length its own name in `dynamic_axes` or `dynamic_shapes`, such as `past`, "
                          "`sequence` and `total`",
               .otherwise = "give each length its own name, such as `past`, `sequence` and `total`"});
}

}  // namespace

extern const Rule rule{
    .id = "conflated-dimension",
    .category = Category::interface,
    .severity = Severity::warning,
    .manual =
        {
            .summary = "One name stands for lengths that differ in use, such as the cache and the new tokens.",
            .why = "Dimensions of one name are equal by the standard. ONNX Runtime plans its buffers on that, and can "
                   "fail with `Shape mismatch attempting to re-use buffer`; TensorRT refuses the call.",
            .remedy = "Export with one name each for the cache, the new tokens, their total and the encoder's length.",
            .quiet = "The caches of all layers, which do share a length, and a mask that the model lengthens itself.",
            .example = R"(<ir_version: 8, opset_import: ["" : 17]>
g (float[batch,length,8] keys, float[batch,length,8] past) => (float[batch,total,8] present) {
  present = Concat<axis = 1>(past, keys)
})",
        },
    .check_model = check,
};

}  // namespace onnxlint::rules::conflated_dimension

#include <utility>

#include "linter/engine/context.h"
#include "linter/load/tensor_data.h"
#include "linter/structure/shortfalls.h"
#include "linter/structure/stored_tensors.h"
#include "rules/validity/newer_model.h"
#include "rules/validity/tensor_flaws.h"

namespace onnxlint::rules::malformed_tensor {
namespace {

bool is_refused(const TensorFlaw& flaw, const StoredTensor& stored) {
  if (flaw.fails_checker && stored.is_checked) return true;
  if (flaw.harm == Harm::when_read) return stored.is_read;
  // A tensor in another operator's attribute is left as it is until that operator asks for it.
  return flaw.harm == Harm::always && (stored.value || stored.is_read);
}

std::optional<TensorFlaw> flaw_of(const StoredTensor& stored, bool may_be_new, const Model& model) {
  std::optional<TensorFlaw> flaw =
      stored.sparse ? find_flaw(*stored.sparse, model, may_be_new) : find_flaw(*stored.dense, may_be_new);
  if (flaw || stored.attribute || !stored.value->name.empty()) return flaw;
  // Inlining a function gives names to the initializers of its subgraphs.
  return TensorFlaw{.text = "has no name",
                    .advice = "name it after the node input that it stands for, or remove it",
                    .harm = stored.sparse ? Harm::always : Harm::none,
                    .fails_checker = !stored.graph->function};
}

void check(const Model& model, Context& context) {
  const bool may_be_new = is_newer_than_build(model);
  for (const StoredTensor& stored : context.get<StoredTensors>().all()) {
    const std::optional<TensorFlaw> flaw = flaw_of(stored, may_be_new, model);
    const Tensor* const indices = stored.sparse ? stored.sparse->indices : nullptr;
    if (indices && std::cmp_greater(indices->element_count().value_or(0), most_elements_read)) {
      context.get<Shortfalls>().add(
          "indices", fmt::format("the indices of sparse tensors that have more than {}", most_elements_read));
    }
    if (!flaw) continue;
    Report report = context.report(stored.site(), "{} {}", stored, flaw->text);
    report.help("{}", flaw->advice);
    if (flaw->lacks_data && model.is_text) {
      report.note("ONNX's text printer leaves out the elements of many tensors; lint the binary file if you have it");
    }
    if (is_refused(*flaw, stored)) continue;
    if (flaw->harm == Harm::when_read && stored.value) report.note("ONNX Runtime does not read what no node uses");
    report.lower_to(Severity::warning);
  }
}

}  // namespace

extern const Rule rule{
    .id = "malformed-tensor",
    .category = Category::validity,
    .severity = Severity::error,
    .manual =
        {
            .summary = "A tensor whose type, dimensions and data do not agree.",
            .why = "Runtimes refuse a weight with too few or too many elements, no element type, or a bad "
                   "description of its external data, and a sparse tensor whose indices do not fit it. "
                   "`onnx.checker` misses most wrong sizes. It is a warning where ONNX Runtime copes: when no "
                   "node uses the tensor, or when the data is merely stored twice or the indices are out of "
                   "order. In a subgraph it refuses those too.",
            .remedy = "Build the tensor with `onnx.numpy_helper.from_array`, which sets its type, dimensions and "
                      "data together. After changing a weight's type or shape, replace the whole tensor.",
            .quiet = "A tensor with a dimension of 0 and no data. The indices of a sparse tensor are read only up "
                     "to 65,536 numbers, and the entries of an integer field over 64 KiB are counted only roughly.",
            .example = R"(<ir_version: 8, opset_import: ["" : 17]>
g (float[N,3] x) => (float[N,3] y) <float[3] bias = {0.1, 0.2}> {
  y = Add(x, bias)
})",
        },
    .check_model = check,
};

}  // namespace onnxlint::rules::malformed_tensor

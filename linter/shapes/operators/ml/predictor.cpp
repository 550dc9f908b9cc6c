#include "linter/shapes/operators/ml/predictor.h"

namespace onnxlint {

Table read_table(const Call& call) {
  const Shape dims = call.shape(0);
  if (!dims) return {};
  if (dims->size() == 1) return {1, dims->front()};
  if (dims->size() == 2) return {dims->front(), dims->back()};
  throw call
      .fault(FaultKind::shape, "{} needs {} to have shape [rows,features] or [features], but it has {}", call.node(),
             call.name(0), shape_text(*dims))
      .help("reshape it to one row for each sample");
}

std::int64_t read_labels(Call& call, std::string_view integer_labels) {
  const std::string_view labels = choose_attribute(call, {"classlabels_strings", integer_labels}, Runtime::tolerates);
  call.set_type(0, labels == integer_labels ? ElementType::int64 : ElementType::string);
  return length_of(call, labels);
}

void check_post_transform(const Call& call) {
  call.require_one_of("post_transform", {"NONE", "SOFTMAX", "LOGISTIC", "SOFTMAX_ZERO", "PROBIT"});
}

}  // namespace onnxlint

// Classification losses.

#include "linter/shapes/operators/shared_checks.h"

namespace onnxlint {
namespace {

void check_labels(const Call& call, const Expr& classes) {
  for (const std::int64_t label : call.integers(1).value_or(std::vector<std::int64_t>())) {
    if (call.given("ignore_index") && label == call.integer("ignore_index")) continue;
    if (label >= 0 && !is_at_most(classes, label)) continue;
    // ONNX Runtime gathers by the labels, and so counts a negative one from the end.
    throw call
        .fault(FaultKind::index, "{} is given the label {} in {}, but there are {} classes", call.node(), label,
               call.name(1), classes)
        .help("keep each label from 0 to below the number of classes, or name it in `ignore_index`")
        .tolerated(label < 0 && !is_at_most(classes + label, -1));
  }
}

}  // namespace

// ONNX Runtime runs the function bodies, which gather from the scores and the weights whatever their sizes.
void shapes::classification_loss(Call& call) {
  const bool is_known = check_leniently(call, [&] { call.require_one_of("reduction", {"mean", "sum", "none"}); });
  call.require_rank_at_least(0, 2);
  const Expr classes = call.dim(0, 1);
  bool labels_fit = true;
  if (const Shape scores = call.shape(0)) {
    std::vector<Expr> labels = to_vector(*scores);
    labels.erase(labels.begin() + 1);
    call.require_rank(1, labels.size());
    labels_fit = check_strictly_if(has_stated_shapes(call, 2), call, [&] {
      call.require_shape(1, labels, "[sizes of the scores, without the classes]");
    });
    if (is_known && !call.shape(1)) call.set_shape(0, labels);
  }
  tolerating_if(call.in(2).rank() > 1U, [&] { call.require_rank(2, 1); });
  check_leniently(call, [&] { call.require_shape(2, {classes}, "[classes]"); });
  check_labels(call, classes);
  call.copy_shape(1, 0);
  if (!is_known || !labels_fit) return;
  if (call.string("reduction") != "none") {
    call.set_shape(0, {});
  } else if (call.shape(1)) {
    call.copy_shape(0, 1);
  }
}

}  // namespace onnxlint

// Linear models and support vector machines.

#include "linter/shapes/call.h"
#include "linter/shapes/operators/ml/predictor.h"
#include "linter/shapes/operators/shared_checks.h"

namespace onnxlint {
namespace {

// The attribute is a matrix of `rows` rows, with a column for each feature of the input.
void check_weights(Call& call, std::string_view name, std::int64_t rows, const Expr& features, Runtime runtime) {
  check_not_empty(call, name);
  const std::int64_t length = length_of(call, name);
  if (length % rows == 0 && call.unify(features, length / rows)) return;
  const bool has_spare = !is_at_most(length + 1, features * rows);

  raise(call,
        call.fault(FaultKind::shape, "{} has {} in {}, which is not {} of the {} features of {}", call.node(),
                   count_of(length, "number"), quote(name), count_of(rows, "row"), features, call.name(0))
            .help("pass the features that the model was fitted on, or convert it again with this input's shape"),
        runtime == Runtime::refuses_fewer && has_spare ? Runtime::tolerates : runtime);
}

Table check_machine(const Call& call) {
  check_post_transform(call);
  call.require_one_of("kernel_type", {"LINEAR", "POLY", "RBF", "SIGMOID"});
  if (length_of(call, "kernel_params") > 0) {
    check_length(call, "kernel_params", 3, "gamma, coef0 and the degree");
  }
  check_not_empty(call, "coefficients");
  check_not_empty(call, "rho");
  return read_table(call);
}

std::int64_t count_vectors(const Call& call) {
  Expr total = 0;
  for (const std::int64_t count : call.items<std::int64_t>("vectors_per_class")) {
    total = count < 0 ? Expr() : total + count;
  }
  if (total.number()) return *total.number();
  throw call
      .fault(FaultKind::attribute, "`vectors_per_class` of {} is {}, which are not counts", call.node(),
             list_text(call.items<std::int64_t>("vectors_per_class")))
      .help("give the number of support vectors of each class");
}

}  // namespace

void shapes::classify_linearly(Call& call) {
  check_post_transform(call);
  const Table table = read_table(call);
  const std::int64_t scores = length_of(call, "intercepts");
  const std::int64_t classes = tolerating_if(true, [&] { return read_labels(call, "classlabels_ints"); });
  // The standard calls them optional, but gives no other way to tell the number of scores.
  if (scores == 0) return;
  const bool is_binary = scores == 1 && classes <= 2;
  if (!is_binary) check_length(call, "intercepts", classes, "one for each class label", Runtime::tolerates);
  check_weights(call, "coefficients", scores, table.features, Runtime::refuses_fewer);
  call.set_shape(0, {table.rows});
  call.set_shape(1, {table.rows, is_binary ? classes : scores});
}

void shapes::regress_linearly(Call& call) {
  check_post_transform(call);
  const Table table = read_table(call);
  const std::int64_t targets = call.require_at_least("targets", 1);
  check_weights(call, "coefficients", targets, table.features, Runtime::refuses_fewer);
  if (length_of(call, "intercepts") > 0) {
    check_length(call, "intercepts", targets, "one for each target", Runtime::tolerates);
  }
  call.set_shape(0, {table.rows, targets});
}

void shapes::classify_by_vectors(Call& call) {
  const std::int64_t classes = read_labels(call, "classlabels_ints");
  const Table table = check_machine(call);
  check_length(call, "prob_b", length_of(call, "prob_a"), "one for each of `prob_a`");
  const std::int64_t vectors = count_vectors(call);
  const std::int64_t pairs = classes * (classes - 1) / 2;
  const bool has_probabilities = length_of(call, "prob_a") > 0;
  if (vectors == 0) {
    const bool has_whole_rows = !differ(table.features, length_of(call, "coefficients") / classes);
    check_weights(call, "coefficients", classes, table.features,
                  has_whole_rows ? Runtime::tolerates : Runtime::refuses);
  } else {
    check_length(call, "vectors_per_class", classes, "one for each class label");
    check_weights(call, "support_vectors", vectors, table.features, Runtime::refuses);
    check_length(call, "coefficients", Expr(classes - 1) * vectors, "one for each support vector and other class",
                 Runtime::refuses_fewer);
    check_length(call, "rho", pairs, "one for each pair of classes", Runtime::refuses_fewer);
    if (has_probabilities) check_length(call, "prob_a", pairs, "one for each pair of classes", Runtime::refuses_fewer);
  }
  call.set_shape(0, {table.rows});
  call.set_shape(1, {table.rows, vectors == 0 || has_probabilities ? classes : std::max<std::int64_t>(pairs, 2)});
}

void shapes::regress_by_vectors(Call& call) {
  const Table table = check_machine(call);
  if (const std::int64_t vectors = call.integer("n_supports"); vectors > 0) {
    check_weights(call, "support_vectors", vectors, table.features, Runtime::refuses);
    check_length(call, "coefficients", vectors, "one for each support vector", Runtime::refuses_fewer);
  } else {
    check_weights(call, "coefficients", 1, table.features, Runtime::refuses);
  }
  call.set_shape(0, {table.rows, 1});
}

}  // namespace onnxlint

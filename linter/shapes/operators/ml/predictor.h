#pragma once

// What the classical models of `ai.onnx.ml` have in common.

#include <cstdint>
#include <string_view>

#include "linter/shapes/call.h"
#include "linter/shapes/operators/shared_checks.h"

namespace onnxlint {

/// The first input as a table: [rows,features], or one row of [features].
struct Table {
  Expr rows;
  Expr features;
};

Table read_table(const Call& call);

/// Gives the first output the type of the class labels, and returns how many there are.
std::int64_t read_labels(Call& call, std::string_view integer_labels);

void check_post_transform(const Call& call);

}  // namespace onnxlint

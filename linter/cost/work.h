#pragma once

// The arithmetic of one node. docs/cost.md states the rules.

#include <initializer_list>
#include <string_view>

#include "linter/cost/amount.h"
#include "linter/shapes/call.h"

namespace onnxlint {

struct Work {
  Amount macs;
  Amount flops;  ///< Two for each multiply-accumulate, and the rest.

  [[nodiscard]] bool is_known() const { return macs.is_known() && flops.is_known(); }
};

inline Work operator+(const Work& a, const Work& b) { return {a.macs + b.macs, a.flops + b.flops}; }
inline Work operator*(const Work& work, const Amount& times) { return {work.macs * times, work.flops * times}; }

inline Work products(const Amount& macs) { return {macs, macs * 2}; }
inline Work operations(const Amount& flops) { return {0, flops}; }

/// The operations for each element of a softmax or a normalization.
constexpr std::int64_t normalizing_operations = 5;

/// Counts a node whose outputs have been inferred.
using WorkRule = Work (*)(Call&);

/// The `COST` of its row in linter/ops/operators.inc, or else the one that its traits imply. Null if there is neither.
WorkRule find_work_rule(const Operator& op);

/// The position of the input that the schema gives one of these names. If there is none, one at which nothing is known.
std::size_t input_named(const Call& call, std::initializer_list<std::string_view> names);

/// The functions that the rows name. The files in operators/ define them.
namespace work {
#define OPERATOR(name, traits, ...) __VA_ARGS__
#define COST(function) Work function(Call& call);
#include "linter/ops/operators.inc"

// Those that only traits choose.
Work convolution(Call& call);
Work matrix_product(Call& call);
}  // namespace work

}  // namespace onnxlint

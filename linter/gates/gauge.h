#pragma once

#include <map>
#include <memory>
#include <optional>

#include "linter/gates/operation.h"
#include "linter/ranges/ranges.h"
#include "linter/shapes/inference.h"
#include "linter/weights/weights.h"

namespace onnxlint::gates {

/// How many bits it takes to hit the number by chance. Data is full of the numbers that people choose, such as 0, 255
/// and -999, and those are the ones that are short to write.
float surprise(double number);

/// What the other analyses say of sizes and constants, in the terms that the search for gates needs.
class Gauge {
 public:
  explicit Gauge(Analyses& analyses);
  Gauge(const Gauge&) = delete;
  Gauge& operator=(const Gauge&) = delete;
  ~Gauge();

  [[nodiscard]] const Inference& inference() const { return inference_; }
  [[nodiscard]] const ValueRange& range(const Value* value) const { return analyses_.get<Ranges>().of(value); }
  /// Null unless it is stored, or is a stored constant in another shape or type.
  [[nodiscard]] const TensorStats* stats(const Value* constant) const;

  /// Its elements, if they are stored and few enough to read.
  [[nodiscard]] std::optional<std::vector<double>> elements(const Value* constant) const;
  /// The one number that all its elements are.
  [[nodiscard]] std::optional<double> number(const Value* constant) const;
  [[nodiscard]] bool is_pattern(const Value* constant) const { return constant && !number(constant); }
  /// The share of its elements that are not 0, if those are few and all the same.
  [[nodiscard]] std::optional<float> stencil(const Value* constant) const;

  /// The elements of one sample, with a usual length for each free axis. Absent if the rank is unknown.
  [[nodiscard]] std::optional<float> count(const Value* value) const;
  /// How many elements of its first operand a reduction or a pooling makes into one.
  [[nodiscard]] float pooled(const Operation& operation) const;

  /// Whether no one element of the input has a meaning of its own, as a column of a table has.
  [[nodiscard]] bool is_grid(const Value* input) const { return inference_.of(input).rank() >= 3U; }
  [[nodiscard]] bool is_picture(const Value* input) const;
  [[nodiscard]] bool is_text(const Value* input) const;
  /// Whether `part` is much smaller than the picture, both in height and in width.
  [[nodiscard]] bool is_patch_of(const Value& part, const Value* picture) const;

  /// The range of the result if each signal has the given range, in the order of `operation.data`.
  [[nodiscard]] Reals evaluate(const Operation& operation, std::span<const Reals> data) const;

 private:
  class Supposition;

  [[nodiscard]] float length(const Expr& size, bool is_first) const;

  Analyses& analyses_;
  const Inference& inference_;
  std::vector<Expr> batches_;
  std::optional<std::int64_t> fixed_batch_;
  mutable std::map<std::pair<const Sum*, std::int64_t>, float> lengths_;
  mutable std::unique_ptr<Supposition> supposition_;
};

}  // namespace onnxlint::gates

#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>

#include "linter/structure/analyses.h"
#include "linter/weights/foreign_content.h"

namespace onnxlint {

/// Of a tensor's elements in the layout of `raw_data`, however they are stored. Name, type and shape are not in it.
/// It tells tensors apart that differ by accident; someone who tries can make two agree. See docs/architecture.md.
struct TensorHash {
  std::uint64_t high = 0;
  std::uint64_t low = 0;

  auto operator<=>(const TensorHash&) const = default;
};

/// 32 hexadecimal digits.
std::string in_words(const TensorHash& hash);

/// The two parts of a complex number count as two values. Strings have only a count and a hash.
struct TensorStats {
  std::uint64_t count = 0;
  std::uint64_t finite = 0;  ///< How many values the next four describe. They are 0 if there is none.
  double min = 0;
  double max = 0;
  double mean = 0;
  double deviation = 0;  ///< The standard deviation of the population.
  std::uint64_t zeros = 0;
  std::uint64_t nans = 0;
  std::uint64_t positive_infinities = 0;
  std::uint64_t negative_infinities = 0;
  TensorHash hash;
  std::optional<ForeignContent> foreign;  ///< The first program, archive or pickle among its bytes.

  [[nodiscard]] std::uint64_t infinities() const { return positive_infinities + negative_infinities; }
};

/// Reads every tensor of the model once, in flat memory. Do not ask for it if the settings say `skip_weights`.
/// Throws `IoError` if a file fails in the middle.
class Weights {
 public:
  explicit Weights(Analyses& analyses);

  /// For any tensor that `for_each_tensor` visits. Null if its data is malformed, missing or unsafe to open, which
  /// goes into `Shortfalls`.
  [[nodiscard]] const TensorStats* of(const Tensor& tensor) const;

  /// The size as `raw_data` of the tensors that have statistics.
  [[nodiscard]] std::uint64_t bytes_read() const { return bytes_read_; }
  /// How many tensors have none.
  [[nodiscard]] std::size_t unread_count() const { return unread_count_; }

 private:
  Analyses& analyses_;
  std::unordered_map<const Tensor*, TensorStats> stats_;
  std::uint64_t bytes_read_ = 0;
  std::size_t unread_count_ = 0;
};

}  // namespace onnxlint

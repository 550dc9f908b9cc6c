#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "linter/shapes/facts.h"

namespace onnxlint {

class Symbols;

/// The size that stands in for each free dimension where formulas have to be ranked.
constexpr std::int64_t ranking_size = 256;

/// A count of operations or bytes: a number, a polynomial in the inputs' sizes, or unknown. Unlike an `Expr`, it stays
/// exact far beyond 2^63 and may have many terms. What outgrows even that becomes unknown.
class Amount {
 public:
  Amount() = default;
  Amount(std::int64_t number) : constant_(number) {}  // NOLINT(*-explicit-constructor)
  /// Unknown unless the size is explicit.
  Amount(const Expr& size);  // NOLINT(*-explicit-constructor)

  static Amount unknown() { return Expr(); }

  [[nodiscard]] bool is_known() const { return is_known_; }
  [[nodiscard]] bool is_number() const { return is_known_ && terms_.empty(); }
  [[nodiscard]] bool is_zero() const { return is_number() && constant_ == 0; }
  /// Its value with each free dimension at `ranking_size`; 0 if it is unknown.
  [[nodiscard]] double estimate() const;
  /// Whether it is certain to be no less than `other`, at all sizes from 1 up.
  [[nodiscard]] bool covers(const Amount& other) const;
  /// The names of the free dimensions in it, in the order of their declaration.
  [[nodiscard]] std::vector<std::string> dimensions() const;
  /// In Python's syntax, with the heaviest terms first. Those that start beyond `width` are left as `...`.
  [[nodiscard]] std::string text(std::size_t width = std::string::npos) const;

  friend Amount operator+(const Amount& a, const Amount& b);
  friend Amount operator*(const Amount& a, const Amount& b);

 private:
  __extension__ using Wide = __int128;

  /// A multiple of a product of atoms.
  struct Monomial {
    std::size_t degree = 0;
    std::array<std::uint32_t, 12> atoms{};  ///< Their numbers, in rising order.
    Wide coefficient = 0;

    [[nodiscard]] std::span<const std::uint32_t> factors() const { return std::span(atoms).first(degree); }
  };

  /// Sorts and merges the terms, which may include constants.
  static Amount sum_of(std::vector<Monomial> terms, Symbols* owner);
  [[nodiscard]] std::vector<Monomial> all_terms() const;
  [[nodiscard]] double estimate_of(const Monomial& term) const;
  [[nodiscard]] std::string text_of(const Monomial& term) const;
  [[nodiscard]] bool outgrows(const Monomial& large, const Monomial& small) const;

  Wide constant_ = 0;
  std::vector<Monomial> terms_;
  Symbols* owner_ = nullptr;
  bool is_known_ = true;
};

inline Amount operator-(const Amount& a, const Amount& b) { return a + (b * -1); }

/// The product of the sizes.
Amount volume(Dims dims);
/// The number of elements of a tensor.
Amount elements_of(const Facts& facts);

}  // namespace onnxlint

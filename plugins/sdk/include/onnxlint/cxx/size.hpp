#pragma once

#include <cstdint>
#include <map>
#include <onnxlint/cxx/host.hpp>

namespace onnxlint::sdk {

/// Numbers for dynamic dimensions, by their names: `{{"batch", 8}}`.
using NamedSizes = std::map<std::string, std::int64_t>;

namespace detail {
inline std::vector<OnnxlintNamedSize> raw_sizes(const NamedSizes& sizes) {
  std::vector<OnnxlintNamedSize> all;
  for (const auto& [name, size] : sizes) all.push_back({raw(name), size});
  return all;
}
}  // namespace detail

/// A number, an expression in the model's dynamic dimensions such as `2*batch`, or unknown. Arithmetic never fails:
/// what overflows becomes unknown.
class Size {
 public:
  Size() = default;
  Size(std::int64_t number) : raw_(detail::api->size_from_number(number)) {}  // NOLINT(*-explicit-constructor)
  explicit Size(OnnxlintSize size) : raw_(size) {}

  [[nodiscard]] std::optional<std::int64_t> number() const {
    if (detail::api->size_kind(raw_) != ONNXLINT_SIZE_NUMBER) return std::nullopt;
    return detail::api->size_number(raw_);
  }
  /// Whether it is a known expression in dynamic dimensions of the inputs.
  [[nodiscard]] bool is_dynamic() const { return detail::api->size_kind(raw_) == ONNXLINT_SIZE_DYNAMIC; }

  /// Absent unless all of its dimensions are given.
  [[nodiscard]] std::optional<std::int64_t> at(const NamedSizes& sizes) const {
    const std::vector<OnnxlintNamedSize> given = detail::raw_sizes(sizes);
    return Size(detail::api->size_at(detail::current, raw_, given.data(), given.size())).number();
  }

  // Each is true only if that is certain, so `!a.is(b)` does not mean `a.differs_from(b)`.
  [[nodiscard]] bool is(const Size& other) const { return holds(ONNXLINT_EQUAL, other); }
  [[nodiscard]] bool differs_from(const Size& other) const { return holds(ONNXLINT_DIFFERENT, other); }
  [[nodiscard]] bool is_at_most(const Size& other) const { return holds(ONNXLINT_AT_MOST, other); }

  [[nodiscard]] OnnxlintSize raw() const { return raw_; }

 private:
  [[nodiscard]] bool holds(int relation, const Size& other) const {
    return detail::api->size_is_certainly(raw_, relation, other.raw_);
  }

  OnnxlintSize raw_{};
};

using Shape = std::vector<Size>;

namespace detail {
inline Size compute(const Size& a, int operation, const Size& b) {
  return Size(api->size_compute(a.raw(), operation, b.raw()));
}
}  // namespace detail

inline Size operator+(const Size& a, const Size& b) { return detail::compute(a, ONNXLINT_ADD, b); }
inline Size operator-(const Size& a, const Size& b) { return detail::compute(a, ONNXLINT_SUBTRACT, b); }
inline Size operator*(const Size& a, const Size& b) { return detail::compute(a, ONNXLINT_MULTIPLY, b); }
inline Size floor_div(const Size& a, const Size& b) { return detail::compute(a, ONNXLINT_FLOOR_DIVIDE, b); }
inline Size ceil_div(const Size& a, const Size& b) { return 0 - floor_div(0 - a, b); }
inline Size min(const Size& a, const Size& b) { return detail::compute(a, ONNXLINT_MIN, b); }
inline Size max(const Size& a, const Size& b) { return detail::compute(a, ONNXLINT_MAX, b); }

inline std::string format_as(const Size& size) {
  return detail::copy(detail::api->size_phrase(detail::current, size.raw()));
}

}  // namespace onnxlint::sdk

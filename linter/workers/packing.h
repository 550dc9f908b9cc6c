#pragma once

// Turns jobs and results into bytes and back. Both ends are the same program, so there is no version and no byte order.
// Any aggregate of numbers, strings, vectors, optionals, variants and other such aggregates takes part as it is. It
// must hold no pointer and no view, which would mean nothing to a spawned worker.

#include <cstring>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>

#include <algorithm>
#include <memory>
#include "linter/platform/descriptor.h"

namespace onnxlint::packing {

struct AnyMember {
  template <class T>
  operator T() const;
};

template <class T, class... Members>
constexpr std::size_t member_count() {
  if constexpr (requires { T{Members()..., AnyMember()}; }) return member_count<T, Members..., AnyMember>();
  return sizeof...(Members);
}

template <class T>
auto members_of(T& value) {
  constexpr std::size_t count = member_count<std::remove_const_t<T>>();
  static_assert(count <= 19, "add a line below");
#define ONNXLINT_MEMBERS(number, ...) \
  if constexpr (count == (number)) {  \
    auto& [__VA_ARGS__] = value;      \
    return std::tie(__VA_ARGS__);     \
  }
  ONNXLINT_MEMBERS(1, a)
  ONNXLINT_MEMBERS(2, a, b)
  ONNXLINT_MEMBERS(3, a, b, c)
  ONNXLINT_MEMBERS(4, a, b, c, d)
  ONNXLINT_MEMBERS(5, a, b, c, d, e)
  ONNXLINT_MEMBERS(6, a, b, c, d, e, f)
  ONNXLINT_MEMBERS(7, a, b, c, d, e, f, g)
  ONNXLINT_MEMBERS(8, a, b, c, d, e, f, g, h)
  ONNXLINT_MEMBERS(9, a, b, c, d, e, f, g, h, i)
  ONNXLINT_MEMBERS(10, a, b, c, d, e, f, g, h, i, j)
  ONNXLINT_MEMBERS(11, a, b, c, d, e, f, g, h, i, j, k)
  ONNXLINT_MEMBERS(12, a, b, c, d, e, f, g, h, i, j, k, l)
  ONNXLINT_MEMBERS(13, a, b, c, d, e, f, g, h, i, j, k, l, m)
  ONNXLINT_MEMBERS(14, a, b, c, d, e, f, g, h, i, j, k, l, m, n)
  ONNXLINT_MEMBERS(15, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o)
  ONNXLINT_MEMBERS(16, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p)
  ONNXLINT_MEMBERS(17, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q)
  ONNXLINT_MEMBERS(18, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r)
  ONNXLINT_MEMBERS(19, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s)
#undef ONNXLINT_MEMBERS
}

template <class T>
concept Plain = std::is_trivially_copyable_v<T> && !std::is_pointer_v<T> && !requires(T view) { view.data(); };

/// Adds `value` to `bytes`. An open file goes as its handle, which the receiver must have inherited.
template <class T>
void put(std::string& bytes, const T& value) {
  if constexpr (Plain<T>) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  } else if constexpr (std::is_same_v<T, Descriptor>) {
    put(bytes, value.get());
  } else if constexpr (std::is_same_v<T, std::string>) {
    put(bytes, value.size());
    bytes += value;
  } else if constexpr (requires { value.capacity(); }) {
    put(bytes, value.size());
    for (const auto& item : value) put(bytes, item);
  } else if constexpr (requires { *value; }) {
    put(bytes, static_cast<bool>(value));
    if (value) put(bytes, *value);
  } else if constexpr (requires { value.index(); }) {
    put(bytes, value.index());
    std::visit([&](const auto& held) { put(bytes, held); }, value);
  } else if constexpr (requires { value.second; }) {
    put(bytes, value.first);
    put(bytes, value.second);
  } else {
    std::apply([&](const auto&... member) { (put(bytes, member), ...); }, members_of(value));
  }
}

inline std::string_view take_bytes(std::string_view& bytes, std::size_t count) {
  if (count > bytes.size()) throw std::runtime_error("a worker process sent a damaged result");
  return std::exchange(bytes, bytes.substr(count)).substr(0, count);
}

/// Takes from the start of `bytes` what `put` added.
template <class T>
T take(std::string_view& bytes) {
  T value{};  // NOLINT(bugprone-invalid-enum-default-initialization): it is overwritten below.
  if constexpr (Plain<T>) {
    std::memcpy(static_cast<void*>(&value), take_bytes(bytes, sizeof value).data(), sizeof value);
  } else if constexpr (std::is_same_v<T, Descriptor>) {
    value = Descriptor::duplicate(take<Handle>(bytes));
  } else if constexpr (std::is_same_v<T, std::string>) {
    value = take_bytes(bytes, take<std::size_t>(bytes));
  } else if constexpr (requires { value.capacity(); }) {
    const auto count = take<std::size_t>(bytes);
    value.reserve(std::min(count, bytes.size()));
    while (value.size() < count) value.push_back(take<typename T::value_type>(bytes));
  } else if constexpr (requires { value.has_value(); }) {
    if (take<bool>(bytes)) value = take<typename T::value_type>(bytes);
  } else if constexpr (requires { value.use_count(); }) {
    using Held = typename T::element_type;
    if (take<bool>(bytes)) value = std::make_shared<Held>(take<Held>(bytes));
  } else if constexpr (requires { value.index(); }) {
    [&]<class... Held>(std::variant<Held...>& choice) {
      auto index = take<std::size_t>(bytes);
      ((index-- == 0 ? void(choice = take<Held>(bytes)) : void()), ...);
    }(value);
  } else if constexpr (requires { value.second; }) {
    value = {take<decltype(value.first)>(bytes), take<decltype(value.second)>(bytes)};
  } else {
    std::apply([&]<class... Member>(Member&... member) { ((member = take<Member>(bytes)), ...); }, members_of(value));
  }
  return value;
}

template <class T>
std::string pack(const T& value) {
  std::string bytes;
  put(bytes, value);
  return bytes;
}

template <class T>
T unpack(std::string_view bytes) {
  return take<T>(bytes);
}

}  // namespace onnxlint::packing

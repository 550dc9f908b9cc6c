#pragma once

#include <memory>
#include <memory_resource>
#include <ranges>
#include <span>
#include <string_view>
#include <type_traits>

namespace onnxlint {

/// Storage that is freed all at once, so that a graph costs no allocation or destructor call a node.
class Arena {
 public:
  template <class T>
  std::span<T> array(std::size_t count) {
    T* items = allocate<T>(count);
    std::uninitialized_value_construct_n(items, count);
    return {items, count};
  }

  template <class T>
  T& make(const T& initial = {}) {
    return *std::construct_at(allocate<T>(1), initial);
  }

  template <std::ranges::sized_range Range, class T = std::ranges::range_value_t<Range>>
  std::span<T> copy(const Range& range) {
    T* items = allocate<T>(std::size(range));
    std::uninitialized_copy(std::begin(range), std::end(range), items);
    return {items, std::size(range)};
  }

  std::string_view text(std::string_view text) { return {copy(text).data(), text.size()}; }

 private:
  template <class T>
  T* allocate(std::size_t count) {
    static_assert(std::is_trivially_destructible_v<T>, "an arena runs no destructors");
    return count == 0 ? nullptr : std::pmr::polymorphic_allocator<T>(&memory_).allocate(count);
  }

  std::pmr::monotonic_buffer_resource memory_{std::size_t{1} << 14};
};

}  // namespace onnxlint

#pragma once

#include <cstddef>
#include <memory>
#include <memory_resource>
#include <ranges>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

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
    static_assert(alignof(T) <= alignof(std::max_align_t), "blocks are aligned no further");
    if (count == 0) return nullptr;
    if (count > largest_in_block / sizeof(T)) return std::pmr::polymorphic_allocator<T>(&memory_).allocate(count);
    // Texts are kept apart, so that they leave no gaps and do not thin out what analyses walk through.
    return static_cast<T*>(take(alignof(T) == 1 ? texts_ : objects_, count * sizeof(T), alignof(T)));
  }

  static constexpr std::size_t block_size = 4 << 10;
  static constexpr std::size_t largest_in_block = block_size / 8;

  struct Block {
    char* start = nullptr;
    std::size_t used = block_size;
  };

  void* take(Block& block, std::size_t size, std::size_t alignment) {
    block.used = (block.used + alignment - 1) & ~(alignment - 1);
    if (block.used + size > block_size) block = {static_cast<char*>(memory_.allocate(block_size)), 0};
    return block.start + std::exchange(block.used, block.used + size);
  }

  std::pmr::monotonic_buffer_resource memory_{std::size_t{1} << 14};
  Block objects_;
  Block texts_;
};

}  // namespace onnxlint

#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace onnxlint {

/// Finds, for the items of a newer list, their counterparts in an older one. Each item gets at most one.
class Pairing {
 public:
  /// The key of the item at an index. An empty key matches nothing.
  using Key = std::function<std::string(std::size_t)>;
  /// Whether an old and a new item with equal keys may be paired.
  using Fit = std::function<bool(std::size_t old_index, std::size_t new_index)>;

  Pairing(std::size_t old_count, std::size_t new_count) : new_of_(old_count), old_of_(new_count) {}

  /// Pairs, in order, the items that are still single and have equal keys. Call it with the strictest key first.
  void by(const Key& old_key, const Key& new_key, const Fit& fits = {});

  /// The same, with one function of the items themselves.
  template <class Item, class KeyOf>
  void by(const std::vector<Item>& olds, const std::vector<Item>& news, const KeyOf& key_of) {
    by([&](std::size_t index) { return std::invoke(key_of, olds[index]); },
       [&](std::size_t index) { return std::invoke(key_of, news[index]); });
  }

  void join(std::size_t old_index, std::size_t new_index);

  [[nodiscard]] std::optional<std::size_t> new_of(std::size_t old_index) const { return new_of_[old_index]; }
  [[nodiscard]] std::optional<std::size_t> old_of(std::size_t new_index) const { return old_of_[new_index]; }

 private:
  std::vector<std::optional<std::size_t>> new_of_;
  std::vector<std::optional<std::size_t>> old_of_;
};

}  // namespace onnxlint

#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "linter/model/name_index.h"

namespace onnxlint {

/// A flat hash map from names, which it does not own.
template <class T>
class NameMap {
 public:
  void reserve(std::size_t count) {
    entries_.reserve(count);
    index_.reserve(count);
  }

  /// The entry for `name`, added if new. The reference lasts until the next addition.
  T& operator[](std::string_view name) {
    const auto next = static_cast<std::uint32_t>(entries_.size());
    const std::uint32_t number = index_.find_or_add(NameIndex::Key(name), next, name_of());
    if (number == next) entries_.push_back({name, T{}});
    return entries_[number].value;
  }

  /// The entry for `name`, or a value-initialised `T`.
  [[nodiscard]] T get(std::string_view name) const {
    const std::optional<std::uint32_t> number = index_.find(NameIndex::Key(name), name_of());
    return number ? entries_[*number].value : T{};
  }

 private:
  struct Entry {
    std::string_view name;
    T value;
  };

  [[nodiscard]] auto name_of() const {
    return [this](std::uint32_t number) { return entries_[number].name; };
  }

  NameIndex index_;
  std::vector<Entry> entries_;
};

}  // namespace onnxlint

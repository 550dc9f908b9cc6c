#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace onnxlint {

/// Finds things by name that are numbered and know their names, at eight bytes a slot. `name_of` takes such a number.
class NameIndex {
 public:
  struct Key {
    explicit Key(std::string_view text);

    std::string_view name;
    std::uint32_t hash;
  };

  void reserve(std::size_t count) {
    if (2 * count > slots_.size()) rehash(std::bit_ceil(2 * count));
  }

  /// About as many keys as are worth passing to `expect`.
  static constexpr std::size_t batch_size = 64;
  /// In a large index each look-up misses the cache, so this fetches the slots of the next ones side by side.
  void expect(std::span<const Key> keys) const;

  [[nodiscard]] std::optional<std::uint32_t> find(const Key& key, const auto& name_of) const {
    const std::uint32_t entry = slots_.empty() ? 0 : slots_[probe(key, name_of)].entry;
    return entry == 0 ? std::nullopt : std::optional(entry - 1);
  }

  /// The number that the name has, which is `number` if the name is new.
  std::uint32_t find_or_add(const Key& key, std::uint32_t number, const auto& name_of) {
    if (2 * count_ >= slots_.size()) rehash(slots_.empty() ? 16 : 4 * slots_.size());
    Slot& slot = slots_[probe(key, name_of)];
    if (slot.entry == 0) {
      slot = {key.hash, number + 1};
      ++count_;
    }
    return slot.entry - 1;
  }

 private:
  struct Slot {
    std::uint32_t hash = 0;
    std::uint32_t entry = 0;  // Counted from 1; 0 marks a free slot.
  };

  [[nodiscard]] std::size_t probe(const Key& key, const auto& name_of) const {
    const std::size_t mask = slots_.size() - 1;
    for (std::size_t at = key.hash & mask;; at = (at + 1) & mask) {
      const Slot& slot = slots_[at];
      if (slot.entry == 0 || (slot.hash == key.hash && name_of(slot.entry - 1) == key.name)) return at;
    }
  }

  void rehash(std::size_t slot_count);

  std::vector<Slot> slots_;
  std::size_t count_ = 0;
};

}  // namespace onnxlint

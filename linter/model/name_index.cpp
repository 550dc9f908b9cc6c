#include "linter/model/name_index.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace onnxlint {

#ifdef __wasm__  // It lacks the wide multiplication of XXH3, and V8 is slow to rotate bits as XXH32 does.
NameIndex::Key::Key(std::string_view text) : name(text), hash(std::hash<std::string_view>()(text)) {}
#else
NameIndex::Key::Key(std::string_view text)
    : name(text), hash(static_cast<std::uint32_t>(XXH3_64bits(text.data(), text.size()))) {}
#endif

void NameIndex::expect(std::span<const Key> keys) const {
  if (slots_.empty()) return;
  const std::size_t mask = slots_.size() - 1;
  std::uint32_t loaded = 0;
  for (const Key& key : keys) loaded |= slots_[key.hash & mask].entry;
  [[maybe_unused]] const volatile std::uint32_t kept = loaded;  // These are true loads: WebAssembly cannot prefetch.
}

void NameIndex::rehash(std::size_t slot_count) {
  std::vector<Slot> larger(slot_count);
  const std::size_t mask = larger.size() - 1;
  for (const Slot& slot : slots_) {
    if (slot.entry == 0) continue;
    std::size_t at = slot.hash & mask;
    while (larger[at].entry != 0) at = (at + 1) & mask;
    larger[at] = slot;
  }
  slots_.swap(larger);
}

}  // namespace onnxlint

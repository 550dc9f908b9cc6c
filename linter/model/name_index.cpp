#include "linter/model/name_index.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace onnxlint {

#ifdef __wasm__  // It lacks the wide multiplication of XXH3.
NameIndex::Key::Key(std::string_view text) : name(text), hash(XXH32(text.data(), text.size(), 0)) {}
#else
NameIndex::Key::Key(std::string_view text)
    : name(text), hash(static_cast<std::uint32_t>(XXH3_64bits(text.data(), text.size()))) {}
#endif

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

#include "linter/model/name_index.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace onnxlint {

NameIndex::Key::Key(std::string_view text)
    : name(text), hash(static_cast<std::uint32_t>(XXH3_64bits(text.data(), text.size()))) {}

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

#include "linter/diff/signatures.h"

#include "linter/diff/mixing.h"

namespace onnxlint {
namespace {

// Takes in, for each item, the hashes of its neighbours. Sums make their order irrelevant.
std::vector<std::uint64_t> widened(const std::vector<std::uint64_t>& hashes, const Signatures& signatures) {
  std::vector<std::uint64_t> wider = hashes;
  for (std::size_t item = 0; item < hashes.size(); ++item) {
    for (const auto& [reader, link] : signatures.readers[item]) {
      wider[item] += mixed(link, hashes[reader]);
      wider[reader] += mixed(~link, hashes[item]);
    }
  }
  return wider;
}

}  // namespace

Signatures::Signatures(const Outline& described, std::span<const std::uint64_t> weight_keys,
                       std::span<const std::uint64_t> port_keys)
    : outline(described),
      readers(outline.items.size()),
      weights(readers.size()),
      sources(readers.size()),
      past(readers.size()),
      future(readers.size()) {
  for (const Outline::Item& item : outline.items)
    kind.push_back(hash_bytes(outline.kinds[item.kind].op, outline.scopes[item.scope].hash));
  for (std::uint32_t index = 0; index < outline.items.size(); ++index) {
    const Outline::Item& item = outline.items[index];
    std::uint64_t own = kind[index] + port_keys[index];
    std::uint64_t earlier = 0;
    for (const Outline::Setting& setting : item.settings) {
      if (!setting.is_default) own = hash_bytes(setting.name, mixed(own, setting.hash));
    }
    for (const Outline::Operand& operand : item.operands) {
      const std::uint64_t link = hash_bytes(operand.slot, operand.output);
      if (operand.is_weight) {
        weights[index] += mixed(link, weight_keys[operand.index]);
      } else {
        readers[operand.index].push_back({index, link});
        sources[index] += mixed(link, kind[operand.index]);
        earlier += mixed(link, past[operand.index]);
      }
    }
    local.push_back(own);
    past[index] = mixed(mixed(own, weights[index]), earlier);
  }
  for (std::size_t index = readers.size(); index-- > 0;) {
    std::uint64_t later = 0;
    for (const auto& [reader, link] : readers[index]) later += mixed(link, future[reader]);
    future[index] = mixed(mixed(local[index], weights[index]), later);
  }
  nearby = widened(widened(local, *this), *this);
}

}  // namespace onnxlint

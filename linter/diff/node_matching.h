#pragma once

#include "linter/diff/signatures.h"
#include "linter/finding/pairing.h"

namespace onnxlint {

/// Finds the counterparts of the items that `pairing` has left single. Counterparts have the same operator. The work is
/// linear in the size of the graphs.
void match_nodes(const Signatures& olds, const Signatures& news, Pairing& pairing);

/// Calls `visit(const Operand*, const Operand*)` for each slot of either item, with null for the one that lacks it.
template <class Visit>
void for_each_slot(const Outline::Item& before, const Outline::Item& after, const Visit& visit) {
  auto was = before.operands.begin();
  auto is = after.operands.begin();
  while (was != before.operands.end() || is != after.operands.end()) {
    const bool has_old = was != before.operands.end() && (is == after.operands.end() || was->slot <= is->slot);
    const bool has_new = is != after.operands.end() && (was == before.operands.end() || is->slot <= was->slot);
    visit(has_old ? &*was++ : nullptr, has_new ? &*is++ : nullptr);
  }
}

}  // namespace onnxlint

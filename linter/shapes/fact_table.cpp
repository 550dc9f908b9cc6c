#include "linter/shapes/fact_table.h"

namespace onnxlint {
namespace {

bool is_plain(const Facts& facts) {
  return !facts.values && !facts.constant && !facts.extremes && !facts.item && !facts.items && !facts.is_omitted;
}

bool may_share(const Facts& a, const Facts& b) {
  const bool is_same_shape = a.shape && b.shape
                                 ? a.shape->data() == b.shape->data() && a.shape->size() == b.shape->size()
                                 : !a.shape && !b.shape;
  return is_same_shape && a.kind == b.kind && a.element == b.element && a.is_assumed == b.is_assumed && is_plain(a) &&
         is_plain(b);
}

}  // namespace

void FactTable::set(std::uint32_t id, const Facts& facts) {
  if (may_share(*latest_, facts)) {
    entries_[id] = latest_;
    return;
  }
  entries_[id] = &arena_.make(facts);
  if (is_plain(facts)) latest_ = entries_[id];
}

}  // namespace onnxlint

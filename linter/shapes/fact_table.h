#pragma once

#include <cstdint>
#include <vector>

#include "linter/model/arena.h"
#include "linter/shapes/facts.h"

namespace onnxlint {

/// The facts of each value, by its id. Most nodes keep their input's type and shape, so neighbours share one entry.
class FactTable {
 public:
  void resize(std::size_t count) { entries_.resize(count, &nothing_); }

  const Facts& operator[](std::uint32_t id) const { return *entries_[id]; }
  void set(std::uint32_t id, const Facts& facts);
  /// Keeps the elements of a constant once they have been read. The entry of a constant is never shared.
  Dims note_values(std::uint32_t id, Dims values) { return entries_[id]->values.emplace(values); }

  FactTable() = default;
  FactTable(const FactTable&) = delete;
  FactTable& operator=(const FactTable&) = delete;
  ~FactTable() = default;

 private:
  Arena arena_;
  Facts nothing_;
  Facts* latest_ = &nothing_;
  std::vector<Facts*> entries_;
};

}  // namespace onnxlint

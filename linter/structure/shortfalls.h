#pragma once

#include <set>
#include <string>
#include <utility>

#include "linter/finding/finding.h"
#include "linter/structure/analyses.h"

namespace onnxlint {

/// What the analyses and rules had to leave unchecked in a model. Whoever gives up says so here, and every report
/// shows it: `context.get<Shortfalls>().add("shapes", "the shapes of tensors with more than 64 axes")`.
class Shortfalls {
 public:
  explicit Shortfalls(Analyses& /*analyses*/) {}

  /// As in `Omission`. Saying the same again changes nothing.
  void add(std::string check, std::string words) const { all_.insert({std::move(check), std::move(words)}); }

  [[nodiscard]] const std::set<Omission>& all() const { return all_; }

 private:
  mutable std::set<Omission> all_;
};

}  // namespace onnxlint

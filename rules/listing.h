#pragma once

#include <span>
#include <string>

#include "linter/engine/context.h"
#include "linter/text/mapped.h"

namespace onnxlint::rules {

/// As `listed`, with the words that `word` gives for each item.
template <class Items, class Word>
std::string listed_as(const Items& items, const Word& word) {
  return listed(mapped(items, word));
}

/// For a finding that names the first of the items, and stands for them all.
template <class Items, class Word>
void note_others(Report& report, const Items& items, const Word& word) {
  if (items.size() > 1) report.note("the same goes for {}", listed_as(std::span(items).subspan(1), word));
}

inline constexpr auto pointee_in_words = [](const auto* item) { return in_words(*item); };

}  // namespace onnxlint::rules

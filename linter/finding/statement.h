#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "linter/finding/finding.h"

namespace onnxlint {

/// What a message or a note says of a fault, without what a re-export or further training changes: the counters in
/// names, offsets in the file, and numbers with a fraction, which come from weights.
///
/// It reads what `wording.h` writes: `names`, lists that end in "and 4 more", and amounts such as "3 nodes" or
/// "1.5 MiB". Text in double quotes counts letter for letter.
class Statement {
 public:
  explicit Statement(std::string_view text);

  /// Whether it says nothing that `earlier` did not: it has no other word, name or figure, and no greater amount.
  /// The part of the model at `own` may be named in any case, since it is just the first of those that it stands for.
  [[nodiscard]] bool is_within(const Statement& earlier, const Location& own) const;
  [[nodiscard]] bool has_words_of(const Statement& other) const { return words_ == other.words_; }

 private:
  // A type, a shape, a number or quoted text; or, if it has a unit, an amount.
  struct Figure {
    std::string text;
    std::string unit;
    double amount = 0;
  };

  void add_number(std::string_view text, double value, std::string_view before, std::string_view after);
  [[nodiscard]] bool has_figures_within(const Statement& earlier) const;
  [[nodiscard]] bool has_names_within(const Statement& earlier, const Location& own) const;

  std::set<std::string> words_;
  std::multiset<std::string> names_;
  double unlisted_names_ = 0;
  std::vector<Figure> figures_;
};

}  // namespace onnxlint
